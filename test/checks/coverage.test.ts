// `clean` says that we looked where the subject would have been. Each test adds to the corpus of the one before.

import { beforeAll, describe, expect, test } from 'vitest'
import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { OPENPHISH_FILE } from '../../simulator/providers/blocklists.ts'
import { driveFeeds } from '../feeds/support.ts'
import { findDisagreements } from '../support/agreement.ts'
import { eventually } from '../support/helpers.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const { sync, serve, getStatus } = driveFeeds(stack)
let customer: Customer
beforeAll(async () => {
  customer = await stack.createCustomer({ credits_usd: 1000 })
})

const load = (kind: string, records: object[], source = 'dump') =>
  stack.admin('corpus/import', { kind, source, records })

async function ask(check: string, body: object) {
  const { status, headers, body: reply, data } = await customer.check(check, body)
  expect(findDisagreements(data ?? {})).toEqual([])
  return { status, code: reply.code, error: reply.error, charged: Number(headers.get('x-rs-charged-usd')), ...data }
}

const NO_VERDICT = { status: 200, outcome: 'unknown', charged: 0 }
const getDetail = (answer: any) => answer.consulted.map((line: any) => line.detail).join(' ')
const isAvailable = async (check: string) =>
  ((await (await fetch(`${stack.url}/v1/checks`)).json()) as any).data.checks.find((one: any) => one.name === check)
    .available

describe('indicators', () => {
  const hash = 'ab'.repeat(32)

  test('a corpus of addresses says nothing about domains, URLs or hashes', async () => {
    await load('indicator', [{ value: cast.badIp }])
    const answer = await ask('bulk-ioc', { iocs: ['quiet.example', 'https://quiet.example/a', hash] })
    expect(answer).toMatchObject({ ...NO_VERDICT, results: Array(3).fill({ matched: null }) })
    expect(getDetail(answer)).toMatch(/domain indicators.*sha256 indicators/)
    expect(await ask('asset-intel', { action: 'register', assets: ['quiet.example', '192.0.2.0/24'] })).toMatchObject({
      ...NO_VERDICT,
      unchecked_assets: ['quiet.example'],
    })
    expect(await ask('ioc-pivot', { ioc: 'quiet.example' })).toMatchObject({ ...NO_VERDICT, matched: null })
  })

  test('a batch is paid for its complete items, and is clean only if all are', async () => {
    expect(await ask('bulk-ioc', { iocs: ['198.51.100.1', 'quiet.example'] })).toMatchObject({
      outcome: 'unknown',
      charged: 0.5,
      results: [{ matched: false }, { matched: null }],
    })
    expect(await ask('bulk-ioc', { iocs: ['198.51.100.1'] })).toMatchObject({ outcome: 'clean', charged: 0.5 })
  })

  test('a first sync that is under way voids the misses of its types', async () => {
    await load('indicator', [{ value: cast.badDomain }])
    const reply = Promise.withResolvers<Response>()
    stack.simulator.serve(OPENPHISH_FILE, () => reply.promise)
    const syncing = sync('openphish')
    await eventually(() => stack.simulator.seen(OPENPHISH_FILE)).toHaveLength(1)
    const answer = await ask('bulk-ioc', { iocs: ['https://quiet.example/a'] })
    reply.resolve(new Response('', { status: 500 }))
    await syncing
    expect(answer).toMatchObject(NO_VERDICT)
    expect(getDetail(answer)).toContain('the feed openphish is still loading')
  })

  test('a feed that has failed and never loaded voids the misses of its own types, and is named', async () => {
    serve(OPENPHISH_FILE, '', { status: 500 })
    expect(await sync('openphish')).toMatchObject({ state: 'failed', stale: true })
    const answer = await ask('bulk-ioc', { iocs: ['https://quiet.example/a', '198.51.100.1', cast.badUrl] })
    expect(answer.results).toMatchObject([{ matched: null }, { matched: false }, { matched: true }])
    expect(getDetail(answer)).toContain('the feed openphish has failed and never loaded')
  })

  test('a feed that is switched off degrades nothing', async () => {
    await stack.restart({ DISABLED_FEEDS: 'openphish' })
    await stack.runScheduled()
    expect(await getStatus('openphish')).toMatchObject({ state: 'disabled', stale: false })
    expect(await ask('bulk-ioc', { iocs: ['https://quiet.example/a'] })).toMatchObject({ outcome: 'clean' })
  })

  test('indicators that have all expired cover nothing', async () => {
    await load('indicator', [{ value: 'cd'.repeat(32), expires_at: Date.now() + 60_000 }], 'brief')
    expect(await ask('bulk-ioc', { iocs: [hash] })).toMatchObject({ outcome: 'clean' })
    await stack.query('CORPUS', `UPDATE sightings SET expires_at = 1 WHERE source = 'brief'`)
    expect(await ask('bulk-ioc', { iocs: [hash] })).toMatchObject(NO_VERDICT)
  })
})

describe('sessions', () => {
  const session = { email: cast.exposedEmail, domain: 'slack.com', session_type: 'cookie' }
  const stranger = { email: cast.cleanEmail }

  test('prompt-injection-breach needs an agentic record', async () => {
    await load('session', [session])
    expect(await ask('session-risk', stranger)).toMatchObject({ outcome: 'clean' })
    expect(await ask('prompt-injection-breach', stranger)).toMatchObject({
      status: 500,
      error: expect.stringContaining('agentic: true'),
    })
    expect(await isAvailable('prompt-injection-breach')).toBe(false)
    await load('session', [{ ...session, agentic: true }])
    expect(await ask('prompt-injection-breach', stranger)).toMatchObject({ outcome: 'clean' })
    expect(await isAvailable('prompt-injection-breach')).toBe(true)
  })

  test('once the last session is erased, nobody is clean', async () => {
    await stack.admin('corpus/erase', { email: session.email })
    expect(await ask('session-risk', stranger)).toMatchObject({ status: 500, code: 'not_configured', charged: 0 })
    expect(await isAvailable('session-risk')).toBe(false)
  })
})

describe('leak sites', () => {
  const post = (post_title: string) => ({ post_title, group_name: 'Locker', discovered: '2026-08-14 16:30:04' })
  const publish = async (posts: string) => {
    serve('api.ransomware.live/', '', { status: 500 })
    serve('www.ransomlook.io/api/recent', posts)
    return sync('ransomware')
  }
  const rate = (domain: string) => ask('ransomware-risk', { domain })

  test('a victim that is posted by name is a possible match, in every check that reads the list', async () => {
    await publish(JSON.stringify([post('Security breach of ZORVANTA network'), post('listed-firm.example')]))
    await sync('ransomware')
    await sync('kev')
    const possible_matches = [{ title: 'Security breach of ZORVANTA network', group: 'locker' }]
    const domain = 'zorvanta.example'
    expect(await rate(domain)).toMatchObject({
      outcome: 'flagged',
      risk_level: 'MEDIUM',
      on_victim_list: null,
      possible_matches,
    })
    expect(await ask('identity-risk-score', { domain })).toMatchObject({ outcome: 'flagged', possible_matches })
    expect(await ask('target-risk', { domain })).toMatchObject({ outcome: 'flagged', possible_matches })
    expect(await ask('supply-chain', { vendor_domains: [domain] })).toMatchObject({ results: [{ possible_matches }] })
    expect(await rate('network.example')).toMatchObject({ outcome: 'clean', on_victim_list: false })
  })

  test('a title that starts with a domain lists that domain, and no firm that its remainder names', async () => {
    await publish(JSON.stringify([post('OWNER.EXAMPLE FILES PART1 - C:/Bystander/Setup'), post('Mr.Coffee Ltd')]))
    expect(await rate('owner.example')).toMatchObject({ on_victim_list: true })
    expect(await rate('bystander.example')).toMatchObject({ outcome: 'clean' })
    expect(await rate('mr.coffee')).toMatchObject({ on_victim_list: null })
  })

  test('registering a domain that is already listed says so', async () => {
    const assets = ['listed-firm.example', 'zorvanta.example']
    expect(await ask('asset-intel', { action: 'register', assets })).toMatchObject({
      outcome: 'flagged',
      exposures: [{ asset: assets[0], kind: 'ransomware_listing', count: 1 }],
      possible_matches: [{ asset: assets[1] }],
    })
  })

  test.skipIf(!hasSharedData)("RansomLook's own posts", async () => {
    const text = readShared('providers/ransomlook/posts-2022-excerpt.json')
    expect(await publish(text)).toMatchObject({ records: JSON.parse(text).length, skipped: 0 })
    for (const domain of ['capcom.com', 'camparigroup.com'])
      expect(await rate(domain), domain).toMatchObject({ risk_level: 'MEDIUM', on_victim_list: null })
    for (const domain of ['security.com', 'leak.com', 'post.com', 'group.com'])
      expect(await rate(domain), domain).toMatchObject({ possible_matches: [] })
  })
})

test('asset-intel is not clean where it examined nothing', async () => {
  const act = (action: string, ...assets: string[]) => ask('asset-intel', { action, assets })
  await act('register', 'quiet.example')
  expect(await act('sweep', 'quiet.example')).toMatchObject({ outcome: 'clean', charged: 0.15 })
  expect(await act('sweep', 'other.example')).toMatchObject({ ...NO_VERDICT, not_registered: ['other.example'] })
  expect(await act('sweep', 'other.example', 'quiet.example')).toMatchObject({ outcome: 'unknown', charged: 0.15 })
  expect(await act('list')).toMatchObject(NO_VERDICT)
  expect(await act('remove', 'quiet.example')).toMatchObject(NO_VERDICT)
})

test('a kit lookup with no kits, and a blank page, are free', async () => {
  const lookup = await ask('scamkit-match', { fingerprint_id: `kit_${'0'.repeat(64)}` })
  expect(lookup).toMatchObject({ ...NO_VERDICT, matched: null })
  expect(await ask('scamkit-fingerprint', { html: '<html><body></body></html>' })).toMatchObject(NO_VERDICT)
})

test('a sweep whose enrichment failed is kept for five minutes', async () => {
  stack.simulator.fail('rdap', '500')
  const answer = await ask('domain', { domain: cast.exposedDomain })
  expect(answer).toMatchObject({ outcome: 'flagged', degraded: false, valid_for_seconds: 300 })
})

test('under a wrong DATA_KEY the service is unhealthy, grades nobody A, and refuses to erase', async () => {
  const email = 'robin@quiet-firm.example'
  await load('session', [{ email, domain: 'github.com', session_type: 'cookie' }])
  const health = async () => (await fetch(`${stack.url}/health`)).status
  const { DATA_KEY } = stack.getSettings()

  await stack.restart({ DATA_KEY: randomHex(32) })
  expect(await health()).toBe(500)
  expect((await stack.postAsAdmin('corpus/erase', { email })).body).toMatchObject({ ok: false, code: 'not_configured' })
  const { results } = await ask('bulk-identity-risk', { targets: [{ domain: 'example.org', agents: [email] }] })
  expect(results[0].agents).toMatchObject([{ grade: null, risk_level: 'UNKNOWN' }])

  await stack.restart({ DATA_KEY_PREVIOUS: DATA_KEY })
  expect(await health()).toBe(200)
  expect(await stack.admin('corpus/erase', { email })).toMatchObject({ erased: 1 })
})
