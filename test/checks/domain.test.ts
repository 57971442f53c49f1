import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { generateCandidates, HTTPS_CANDIDATES, MOST_CANDIDATES } from '../../shared/engines/lookalikes/candidates.ts'
import { listTypos } from '../../shared/engines/lookalikes/typos.ts'
import { cast } from '../../simulator/cast.ts'
import { lookalikes } from '../../simulator/lookalikes.ts'
import { dnsOverHttps } from '../../simulator/providers/dns.ts'
import { startTcpResolver, type TcpResolver } from '../../simulator/tcp-resolver.ts'
import { useStack } from '../support/use-stack.ts'
import { createWatch } from '../watches/support.ts'

let resolver: TcpResolver
beforeAll(async () => {
  resolver = await startTcpResolver()
})
beforeEach(() => void resolver.reset())
afterAll(() => resolver.stop())

const stack = useStack(() => ({ settings: { DNS_TCP: resolver.address } }))

const FRESH = { 'cache-control': 'no-cache' }
const ADDRESS = ['198.51.100.80']

async function scan(domain: string, headers = {}) {
  const customer = await stack.createCustomer()
  const answer = await customer.check('domain', { domain }, headers)
  expect(answer.status).toBe(200)
  return { ...answer.data, charged: answer.headers.get('x-rs-charged-usd') }
}
const namesOf = (data: any): string[] => data.lookalikes.map((lookalike: any) => lookalike.domain)
const lineOf = (data: any, source: string) => data.consulted.find((line: any) => line.source === source)
const countQueries = (name: string) => resolver.seen.queries.filter((query) => query === name).length

describe('over TCP', () => {
  test('lookalikes are resolved on one connection, enriched, ranked by threat and cached for a day', async () => {
    const data = await scan('HTTPS://www.Example.com:443/login?x=1')

    expect(data).toMatchObject({
      domain: cast.exposedDomain,
      degraded: false,
      valid_for_seconds: 86_400,
      lookalikes_found: 3,
      enriched_count: 3,
      candidates_total: MOST_CANDIDATES,
      candidates_checked: MOST_CANDIDATES,
      candidates_unchecked: 0,
      candidates_unresolvable: 0,
      charged: '0.30',
    })
    expect(data.lookalikes).toMatchObject([
      {
        domain: lookalikes.phishing,
        technique: 'homoglyph',
        resolves: true,
        in_corpus: null,
        gsb_flagged: true,
        registration_age_days: 3,
        cert_count: 1,
        cert_recent: true,
        latest_cert_issued: expect.stringMatching(/Z$/),
      },
      { domain: lookalikes.staged, technique: 'phishing-word', gsb_flagged: false, registration_age_days: 5 },
      { domain: lookalikes.parked, cert_count: 0, cert_recent: false, latest_cert_issued: null },
    ])
    expect(resolver.seen.connections).toBe(1)
    expect(resolver.seen.queries.length).toBeLessThanOrEqual(8000)
    expect(stack.simulator.seen('dns')).toEqual([])

    resolver.reset()
    expect(await scan('example.com.')).toMatchObject({ observed_at: data.observed_at, lookalikes: data.lookalikes })
    expect(resolver.seen.queries).toEqual([])
  })

  test('replies may come out of order and in pieces, and the resolver may hang up', async () => {
    Object.assign(resolver.behaviour, {
      getLatencyMs: (name: string) => name.length % 7,
      splitsFrames: true,
      repliesPerConnection: 2500,
    })
    const data = await scan(cast.exposedDomain, FRESH)
    expect(data).toMatchObject({ degraded: false, candidates_checked: MOST_CANDIDATES })
    expect(namesOf(data)).toEqual(Object.values(lookalikes))
    expect(resolver.seen.connections).toBe(4)
    expect(stack.simulator.seen('dns')).toEqual([])
  })

  test('wildcards are dropped, SERVFAIL is asked again, and an IPv6-only name counts', async () => {
    let flakyQueries = 0
    let rotation = 0
    resolver.behaviour.zone
      .set('*.xyz', ['192.0.2.50'])
      .set('heronpay-app.xyz', ADDRESS)
      .set('*.top', () => [`192.0.2.${rotation++ % 250}`])
      .set('heronpays.com', 'servfail')
      .set('heronpey.com', () => (flakyQueries++ === 0 ? 'servfail' : ADDRESS))
      .set('heronpay.io', ['2001:db8::80'])
    const data = await scan('heronpay.com')

    expect(namesOf(data).sort()).toEqual(['heronpay-app.xyz', 'heronpay.io', 'heronpey.com'])
    expect(data).toMatchObject({ degraded: false, candidates_unresolvable: 1, candidates_unchecked: 0 })
    expect(data.unresolvable_domains).toEqual(['heronpays.com'])
    expect(countQueries('heronpays.com')).toBe(2)
    // IANA's list has no registry for this suffix.
    expect(data.lookalikes).toContainEqual(
      expect.objectContaining({ domain: 'heronpay.io', registration_age_days: null }),
    )
  })

  test('a watch resolves no lookalike that gave SERVFAIL, or that a shorter sweep did not try', async () => {
    const listTried = (most: number) =>
      new Set(generateCandidates({ label: 'curlew', suffix: 'com' }, most).map(({ domain }) => domain))
    const [remote] = listTried(MOST_CANDIDATES).difference(listTried(HTTPS_CANDIDATES))
    const { zone } = resolver.behaviour
    for (const name of ['curlews.com', 'curlewt.com', remote]) zone.set(name, ADDRESS)
    const watch = await createWatch(await stack.createCustomer(), { checks: ['domain'], subjects: ['curlew.com'] })
    const listOpen = async () => (await watch.findings({ status: 'open' })).map(({ evidence }) => evidence.domain)
    await watch.idle()
    expect(await listOpen()).toHaveLength(3)

    zone.set('curlews.com', 'servfail').delete('curlewt.com')
    await watch.runAgain()
    expect((await listOpen()).sort()).toEqual(['curlews.com', remote].sort())

    resolver.behaviour.repliesPerConnection = 0
    await watch.runAgain()
    expect(await listOpen()).toEqual([remote])
  })

  test('SERVFAIL for more than 5% of the names degrades the sweep, which is then free', async () => {
    resolver.behaviour.zone.set('*.com', 'servfail')
    const data = await scan('plover.com')
    expect(data).toMatchObject({ degraded: true, candidates_unchecked: 0, valid_for_seconds: 300, charged: '0.00' })
    expect(lineOf(data, 'dns')).toMatchObject({ status: 'failed', detail: expect.stringContaining('SERVFAIL') })
  })

  test('names that time out or are refused are unchecked, and what was found is still returned', async () => {
    resolver.behaviour.zone.set('dunlim.com', ADDRESS).set('dunlni.com', 'refused')
    resolver.behaviour.getLatencyMs = (name) => (name === 'dunlinn.com' ? null : 0)
    stack.simulator.fail('dns', '500')
    const data = await scan('dunlin.com')
    expect(data).toMatchObject({ degraded: true, candidates_unchecked: 2, candidates_checked: MOST_CANDIDATES - 2 })
    expect(namesOf(data)).toEqual(['dunlim.com'])
    expect(data.charged).toBe('0.30')
  })

  test('only the registrable label is varied, and an internationalised name is answered in ASCII', async () => {
    resolver.behaviour.zone.set('exampl.ne.jp', ADDRESS).set('xn--e1afmkf.xn--p1ai', ADDRESS)
    const japanese = await scan('shop.example.ne.jp')
    expect([japanese.domain, namesOf(japanese)]).toEqual([
      'shop.example.ne.jp',
      expect.arrayContaining(['exampl.ne.jp']),
    ])

    const russian = await scan('пример.рф')
    expect([russian.domain, namesOf(russian)]).toEqual(['xn--e1afmkfd.xn--p1ai', ['xn--e1afmkf.xn--p1ai']])
    expect((await scan('xn--e1afmkfd.xn--p1ai')).observed_at).toBe(russian.observed_at)
  })

  test('50 are enriched, defensive registrations last, and a lost source leaves nulls', async () => {
    const typos = listTypos('sanderling').filter(({ technique }) => technique === 'insertion')
    for (const { label } of typos.slice(0, 60)) resolver.behaviour.zone.set(`${label}.com`, ADDRESS)
    resolver.behaviour.zone.set('sanderling.com', ['192.0.2.7']).set('sanderling.net', ['192.0.2.7'])
    stack.simulator.fail('crtsh', '500')
    stack.simulator.fail('certspotter', '429')
    const data = await scan('sanderling.com')

    expect(data).toMatchObject({ degraded: false, lookalikes_found: 61, enriched_count: 50 })
    const enriched = { gsb_flagged: false, registration_age_days: 3650, cert_count: null, cert_recent: null }
    expect(data.lookalikes.slice(0, 50)).toMatchObject(Array(50).fill(enriched))
    expect(data.lookalikes.at(-1)).toMatchObject({ domain: 'sanderling.net', gsb_flagged: null })
    expect(lineOf(data, 'crtsh').status).toBe('failed')
  })

  test('listed domains that resemble the brand are added live, and go when they are erased', async () => {
    const list = (...values: string[]) =>
      stack.admin('corpus/import', {
        kind: 'indicator',
        source: 'reports',
        records: values.map((value) => ({ value })),
      })
    await list('turnstone-gift-24.example', 'tvrnstome.example', 'cornerstone.example', 'cdn.turnstone.com')
    resolver.behaviour.zone.set('turnstone-gift-24.example', ADDRESS).set('turnstones.com', ADDRESS)

    const first = await scan('turnstone.com')
    expect(first.candidates_total).toBe(MOST_CANDIDATES)
    expect(first.lookalikes).toMatchObject([
      { domain: 'turnstone-gift-24.example', technique: 'corpus', resolves: true, in_corpus: true, gsb_flagged: false },
      { domain: 'turnstones.com', technique: 'addition', in_corpus: false },
      { domain: 'tvrnstome.example', resolves: false },
    ])

    await list('my-turnstone-help.example')
    await stack.admin('corpus/erase', { indicator: 'turnstone-gift-24.example' })
    const second = await scan('turnstone.com')
    expect(second.observed_at).toBe(first.observed_at)
    expect(namesOf(second)).toEqual(['my-turnstone-help.example', 'turnstones.com', 'tvrnstome.example'])
  })

  test('a lookalike that is marked TLP:RED is not named, and the brand is not clean', async () => {
    const records = [{ value: 'dotterel-gift-24.example' }]
    await stack.admin('corpus/import', { kind: 'indicator', source: 'informant', records, tlp: 'red' })
    const data = await scan('dotterel.com')
    expect(data).toMatchObject({ outcome: 'unknown', lookalikes: [] })
    expect(lineOf(data, 'indicators').detail).toContain('TLP')
    expect(JSON.stringify(data)).not.toContain('gift-24')
  })
})

describe('when the TCP resolver is down', () => {
  beforeEach(() => {
    resolver.behaviour.repliesPerConnection = 0
  })

  test('a smaller sweep over HTTPS is complete, keeps every typo, and says what it is', async () => {
    stack.simulator.state(dnsOverHttps).zone.set('kn7ot.org', ADDRESS)
    const data = await scan('knot.org')

    expect(data).toMatchObject({ degraded: false, candidates_total: 1500, candidates_checked: 1500 })
    expect(namesOf(data)).toEqual(['kn7ot.org'])
    expect(lineOf(data, 'dns')).toMatchObject({ status: 'ok', detail: expect.stringContaining('DNS over HTTPS') })
  })

  test('HTTPS finishes what the TCP resolver left when it went down', async () => {
    resolver.behaviour.repliesPerConnection = MOST_CANDIDATES - 100
    resolver.behaviour.getLatencyMs = () => (resolver.seen.connections > 1 ? null : 0)
    expect(await scan('whimbrel.com')).toMatchObject({ degraded: false, candidates_checked: MOST_CANDIDATES })
    expect(stack.simulator.seen('dns').length).toBeGreaterThanOrEqual(100)
  })

  test('with HTTPS down too it gives up early, charges nothing and caches nothing', async () => {
    stack.simulator.fail('dns', 'html')
    const data = await scan('godwit.com')

    expect(data).toMatchObject({ degraded: true, lookalikes_found: 0, candidates_checked: 0, charged: '0.00' })
    expect(data.candidates_unchecked).toBe(data.candidates_total)
    expect(stack.simulator.seen('dns').length).toBeLessThan(30)

    resolver.reset()
    expect(await scan('godwit.com')).toMatchObject({ degraded: false, lookalikes_found: 0, valid_for_seconds: 3600 })
  })
})

test.each([undefined, 'localhost', 'co.uk', 'xn--a.com', 7])('%s is refused', async (domain) => {
  const { status, body } = await (await stack.createCustomer()).check('domain', { domain })
  expect([status, body.error]).toEqual([400, expect.stringMatching(/^domain /)])
})
