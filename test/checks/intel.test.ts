import { beforeAll, describe, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true })
let customer: Customer

beforeAll(async () => {
  customer = await stack.createCustomer()
})

const ask = async (name: string, body: object) => (await customer.check(name, body)).data
const importIndicators = (records: object[]) =>
  stack.admin('corpus/import', { kind: 'indicator', source: 'own', records })
const chatter = (cve_id: string) => ask('threat-actor', { action: 'exploit-chatter', cve_id })

test.each([
  ['bulk-ioc', { iocs: [] }, 'iocs must not be empty.'],
  ['bulk-ioc', { iocs: Array(101).fill(cast.badIp) }, 'iocs may hold at most 100 items.'],
  ['bulk-ioc', { iocs: ['nonsense', 'setup.exe'] }, 'iocs[0] is not'],
  ['bulk-ioc', { iocs: ['setup.exe'] }, 'iocs[0] is a file name'],
  ['bulk-ioc', {}, 'iocs or text is required.'],
  ['bulk-ioc', { text: 'Run setup.exe.' }, 'text holds no indicator.'],
  ['bulk-ioc', { text: `bad.example ${'é'.repeat(33_000)}` }, 'text may hold at most 65536 bytes.'],
  ['ioc-pivot', { ioc: 'bad.example', cursor: '2' }, 'cursor must be the next_cursor'],
  ['ioc-pivot', {}, 'ioc is required.'],
  ['threat-actor', {}, 'actor or actors is required.'],
  ['threat-actor', { actor: 'f', actors: [...'abcde'] }, 'actors may hold at most 5 items'],
  ['threat-actor', { action: 'exploit-chatter' }, 'cve_id is required.'],
  ['threat-actor', { action: 'other' }, 'action must be one of'],
  ['tech-stack-cve', { tech_stack: ['***'] }, 'tech_stack[0] must hold a letter or a digit.'],
])('%s refuses bad input (%#)', async (name, body, error) => {
  const answer = await customer.check(name, body)
  expect([answer.status, answer.body.error]).toEqual([400, expect.stringContaining(error)])
})

test('bulk-ioc answers in the order sent, in normal form', async () => {
  const data = await ask('bulk-ioc', { iocs: ['Example.ORG', '203.0.113[.]9:443', '192.0.2.230', cast.badIp] })
  expect(data).toMatchObject({ queried: 4, matched: 3, degraded: false })
  expect(data.results[0]).toEqual({ ioc_value: cast.cleanDomain, matched: false })
  expect(data.results.slice(1)).toMatchObject([
    { ioc_value: cast.badIp, ioc_type: 'ip', malware: cast.malware, threat_actor: cast.actor, confidence_score: 90 },
    { ioc_value: '192.0.2.230', listed_as: '192.0.2.224/28', source: 'spamhaus-drop', hit_count: 1 },
    { ioc_value: cast.badIp, matched: true },
  ])
})

describe('ioc-pivot', () => {
  const pivot = (ioc: string) => ask('ioc-pivot', { ioc })

  test('gives the rest of a malware family', async () => {
    const data = await pivot(cast.badDomain)
    expect(data).toMatchObject({ matched: true, pivot_on: 'malware', pivot_value: cast.malware, related_count: 3 })
    expect(data.related.map((one: any) => one.ioc_value)).toEqual(expect.arrayContaining([cast.badIp, cast.badUrl]))
    expect(await pivot(cast.cleanDomain)).toMatchObject({ matched: false, pivot_on: null, related: [] })
  })

  test('turns to the actor, then to the host unless that is shared', async () => {
    const urls = ['lone.example', 'github.com'].flatMap((host) => [`https://${host}/a`, `https://${host}/b`])
    await importIndicators([
      ...Array.from({ length: 52 }, (_, index) => ({ value: `many-${index}.example`, threat_actor: 'Many' })),
      ...urls.map((value) => ({ value })),
    ])
    expect(await pivot('many-51.example')).toMatchObject({
      pivot_on: 'threat_actor',
      related_count: 50,
      truncated: true,
    })
    expect(await pivot('https://lone.example/a')).toMatchObject({ pivot_on: 'host', related: [{ ioc_value: urls[1] }] })
    expect(await pivot('https://github.com/a')).toMatchObject({ matched: true, pivot_on: null, related: [] })
  })
})

describe('threat-actor', () => {
  test('finds a group by its alias, a family by its name, and nobody by part of a name', async () => {
    const { results } = await ask('threat-actor', { actors: ['grey-wader', 'examplebot', 'Heron'] })
    expect(results[0]).toMatchObject({
      found: true,
      ioc_count: 3,
      ioc_breakdown: { domain: 1, url: 1, ip: 1 },
      associated_malware: [cast.malware],
      sample_iocs: expect.arrayContaining([cast.badIp]),
      mitre: { group_name: cast.actor, techniques: ['T1539', 'T1566'] },
    })
    expect(results[1]).toMatchObject({ found: true, ioc_count: 6, mitre: null })
    expect(results[2]).toMatchObject({ found: false, ioc_count: 0, mitre: null })
  })

  test('counts imported chatter and repositories', async () => {
    expect(await chatter(cast.exploitedCve.toLowerCase())).toMatchObject({
      cve_id: cast.exploitedCve,
      found: true,
      risk_level: 'CRITICAL',
      chatter_count: 3,
      chatter_sources: ['demo', 'github'],
      first_seen: '2021-12-09T00:00:00.000Z',
      in_kev: true,
      epss_score: 0.94358,
      cvss_score: 10,
    })
  })

  test('does not count a repository about a longer identifier', async () => {
    expect(await chatter('CVE-2099-2001')).toMatchObject({ found: false, chatter_count: 0, risk_level: 'HIGH' })
    expect(await chatter('CVE-2099-20010')).toMatchObject({ found: true, risk_level: 'MEDIUM', epss_score: null })
  })

  test.each([
    [{ status: 403 }, {}],
    [{ status: 200 }, { incomplete_results: true, items: [] }],
  ])('a search that GitHub did not finish leaves the count unknown (%#)', async (init, body) => {
    stack.simulator.serve('api.github.com/search/repositories', () => Response.json(body, init))
    expect(await chatter('CVE-2099-2002')).toMatchObject({ chatter_count: null, risk_level: 'LOW', degraded: false })
  })
})

describe('tech-stack-cve', () => {
  test('finds exploited and likely CVEs, worst first and once each', async () => {
    const data = await ask('tech-stack-cve', { tech_stack: ['Estuary CMS', 'mudflat v2.1', 'log4j', 'Apache', 'Mud'] })
    expect(data).toMatchObject({ unmatched_products: ['Mud'], total_matches: 3, critical_cves: [cast.exploitedCve] })
    expect(data.all_matches).toMatchObject([
      { cve_id: cast.exploitedCve, matched_product: 'log4j', ransomware_campaign: true, cvss_score: 10 },
      { cve_id: 'CVE-2099-1001', in_kev: true, epss_score: 0.31, ransomware_campaign: false },
      { cve_id: 'CVE-2099-2001', in_kev: false, epss_score: 0.72, cvss_score: 8.8 },
    ])
    expect(data.summary).toContain('Versions are not compared')
  })

  test('takes search syntax as text, and says when NVD was not asked about every product', async () => {
    const tech_stack = ['a" OR "apache', 'NOT x', 'names: *y', 'NEAR(a b)', 'C++', 'Tide Gateway']
    const data = await ask('tech-stack-cve', { tech_stack })
    expect(data).toMatchObject({ unmatched_products: tech_stack.slice(0, 5), total_matches: 1, degraded: false })
    expect(data.consulted).toContainEqual(expect.objectContaining({ source: 'nvd', status: 'skipped' }))
    expect(stack.simulator.seen('nvd')).toHaveLength(5)
  })

  test('looks up the CVSS score of a match that the search missed', async () => {
    expect((await ask('tech-stack-cve', { tech_stack: ['Mudflat VPN'] })).all_matches).toMatchObject([
      { cvss_score: 7.5 },
    ])
  })
})

describe('/v1/intel/cve', () => {
  const lookUp = (body: object) => customer.post('/v1/intel/cve', body)

  test('is free for any key', async () => {
    const penniless = await stack.createCustomer({ credits_usd: 0 })
    const { data } = await penniless.post('/v1/intel/cve', { cve_id: cast.exploitedCve.toLowerCase() })
    expect(data).toMatchObject({
      count: 1,
      results: [
        { product: cast.exploitedProduct, known_ransomware_campaign_use: 'Known', in_kev: true, epss_score: 0.94358 },
      ],
    })
    expect((await stack.post('/v1/intel/cve', { keyword: 'a' })).status).toBe(401)
  })

  test('searches by keyword, newest first', async () => {
    const { data } = await lookUp({ keyword: 'wader "remote' })
    expect(data.results.map((entry: any) => entry.cve_id)).toEqual(['CVE-2099-1002', 'CVE-2099-1001'])
    expect((await lookUp({ cve_id: 'CVE-2099-2001' })).data).toMatchObject({ count: 0, results: [], degraded: false })
    expect((await lookUp({})).body.error).toBe('The request must hold cve_id or keyword.')
  })
})

test('with KEV stale, a miss is unknown', async () => {
  await stack.query('CORPUS', `UPDATE loads SET stale_at = 1 WHERE part IN ('kev', 'attack')`)
  expect(await chatter('CVE-2099-2002')).toMatchObject({
    degraded: true,
    found: null,
    in_kev: null,
    risk_level: 'UNKNOWN',
  })
  expect(await ask('tech-stack-cve', { tech_stack: ['SQLite'] })).toMatchObject({
    degraded: true,
    unmatched_products: [],
  })
  expect((await ask('threat-actor', { actor: 'Nobody' })).results).toMatchObject([{ found: null }])
})
