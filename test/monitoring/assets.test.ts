import { expect, test } from 'vitest'
import { eventually } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ settings: { FEED_LISTS: 'own=https://lists.example/bad.txt' } })

const ask = (customer: Customer, action: string, assets?: string[]) => customer.check('asset-intel', { action, assets })
const range = (length: number, toName: (index: number) => string) => Array.from({ length }, (_, index) => toName(index))
const toPairs = (matches: any[]) => matches.map(({ asset, ioc_value }) => `${asset} ${ioc_value}`).sort()

async function load(kind: string, records: object[], source = 'first') {
  expect((await stack.admin('corpus/import', { kind, source, records })).rejected).toEqual([])
}

const loadIndicators = (values: string[], source?: string) =>
  load(
    'indicator',
    values.map((value) => ({ value })),
    source,
  )

/** Waits until every record has been matched and every notice relayed. */
async function settle() {
  const [{ head }] = await stack.query('CORPUS', 'SELECT max(seq) AS head FROM arrivals')
  const state = `SELECT position, (SELECT count(*) FROM notices) AS waiting FROM match_cursors WHERE part = 'indicators'`
  await eventually(() => stack.query('ACCOUNTS', state)).toEqual([{ position: head, waiting: 0 }])
}

async function watch(assets: string[]) {
  const customer = await stack.createCustomer()
  const receiver = await registerReceiver(stack, customer)
  const { data } = await ask(customer, 'register', assets)
  const readAlerts = async () => {
    await settle()
    const { deliveries } = (await customer.post('/v1/webhook/deliveries', { limit: 200 })).data
    return toPairs(deliveries.map(({ payload }: any) => payload))
  }
  return { customer, receiver, data, readAlerts }
}

test('on an empty corpus, registering works and is no verdict, and a sweep fails', async () => {
  const customer = await stack.createCustomer()
  const { data } = await ask(customer, 'register', ['early.example'])
  expect(data).toMatchObject({ registered: ['early.example'], degraded: true, match_count: null })
  expect((await ask(customer, 'sweep')).status).toBe(500)
  expect((await customer.info()).credits_usd).toBe(100)
})

test('an import raises a signed alert', async () => {
  const { receiver } = await watch(['signed.example'])
  await load('indicator', [{ value: 'https://shop.signed.example/a', malware: 'ExampleLoader' }])
  const about = {
    asset: 'signed.example',
    ioc_value: 'https://shop.signed.example/a',
    ioc_type: 'url',
    source: 'first',
  }
  expect(await receiver.waitFor(1)).toMatchObject([
    { type: 'asset.matched', payload: { ...about, malware: 'ExampleLoader' } },
  ])
})

test('so does a feed', async () => {
  const { receiver } = await watch(['fed.example'])
  stack.simulator.serve('lists.example/bad.txt', () => new Response('unrelated.example\nlogin.fed.example\n'))
  await stack.admin('feeds/sync', { feed: 'own' })
  expect(await receiver.waitFor(1)).toMatchObject([{ payload: { ioc_value: 'login.fed.example', source: 'own' } }])
})

test('assets are normalised, kept per account, and free to list and remove', async () => {
  const [customer, other] = [await stack.createCustomer(), await stack.createCustomer({ credits_usd: 0 })]
  const assets = ['own.example', '192.0.2.0/24']
  await loadIndicators(['203.0.113.250'])
  const { data } = await ask(customer, 'register', ['https://www.Own.example/x', 'own[.]example', '192.0.2.7/24'])
  expect(data).toMatchObject({ registered: assets, count: 2, matches: [], degraded: false })

  expect((await ask(other, 'remove', assets)).data.removed).toEqual([])
  expect((await ask(other, 'list')).data).toMatchObject({ assets: [], count: 0 })
  expect((await ask(customer, 'list')).data).toMatchObject({ assets, count: 2 })
  expect((await ask(customer, 'remove', ['OWN.example', 'never.example'])).data.removed).toEqual(['own.example'])
  expect((await ask(customer, 'sweep', assets)).data).toMatchObject({
    assets_checked: 1,
    not_registered: ['own.example'],
  })
  expect((await customer.info()).credits_usd).toBe(99.7)
})

test('bad input is refused by name', async () => {
  const customer = await stack.createCustomer()
  const cases: [string, string[] | undefined, RegExp][] = [
    ['watch', ['a.example'], /^action must be one of/],
    ['register', undefined, /^assets must name/],
    ['remove', [], /^assets must name/],
    ['register', ['a.example', 'co.uk'], /^assets\[1\] is a public suffix/],
    ['register', range(51, (n) => `a${n}.example`), /^assets .* 50 /],
  ]
  for (const [action, assets, reason] of cases) expect((await ask(customer, action, assets)).body.error).toMatch(reason)
  expect((await ask(customer, 'list')).data.count).toBe(0)
})

test('calls at once cannot pass the limit, and a refused one registers and costs nothing', async () => {
  const customer = await stack.createCustomer()
  const batches = Array.from({ length: 24 }, (_, batch) => range(50, (n) => `a${n}.b${batch}.example`))
  const statuses = await Promise.all(batches.map(async (assets) => (await ask(customer, 'register', assets)).status))
  expect(statuses.toSorted()).toEqual([...Array(20).fill(200), ...Array(4).fill(400)])
  expect((await customer.info()).credits_usd).toBe(97)
  expect((await ask(customer, 'register', batches[statuses.indexOf(200)])).data.total_assets).toBe(1000)

  const crowded = (await ask(customer, 'list')).data.assets[0]
  await loadIndicators(range(6, (n) => `n${n}.${crowded}`))
  const { data } = await ask(customer, 'sweep')
  expect(data).toMatchObject({ assets_checked: 1000, match_count: 6, truncated_assets: [crowded] })
  expect(data.matches).toHaveLength(5)
  expect((await ask(customer, 'sweep', [crowded])).data).toMatchObject({ match_count: 6, truncated_assets: [] })
})

test('alerts and a sweep agree on what matches, in both directions', async () => {
  const expected = {
    'corp.example': ['corp.example', 'a.b.corp.example', 'http://www.corp.example:8080/x'],
    'shop.parent.example': ['parent.example'],
    '198.51.100.16/28': ['198.51.100.31', '198.51.100.20/30', '198.51.100.0/26', 'http://198.51.100.17/x'],
    '203.0.113.9': ['203.0.113.9', '203.0.113.8/29', '203.0.113.0/24'],
    '2001:db8:1::/48': ['2001:db8:1:ffff::1', '2001:db8::/40', 'http://[2001:db8:1::2]/x'],
  }
  const misses = ['notcorp.example', 'corp.example.net', 'https://parent.example/x', 'other.parent.example']
  const nearby = ['198.51.100.15', '198.51.100.32/28', '203.0.113.90', '2001:db8:2::1']
  const { customer, readAlerts } = await watch(Object.keys(expected))
  await loadIndicators([...misses, ...nearby, ...Object.values(expected).flat()])

  const pairs = Object.entries(expected).flatMap(([asset, values]) => values.map((value) => `${asset} ${value}`))
  expect(toPairs((await ask(customer, 'sweep')).data.matches)).toEqual(pairs.sort())
  expect(await readAlerts()).toEqual(pairs)
})

test('what was known at registration is returned and not alerted, even if matching lags', async () => {
  await loadIndicators(['old.known.example'])
  await settle()
  const { data, readAlerts } = await watch(['known.example'])
  expect(toPairs(data.matches)).toEqual(['known.example old.known.example'])

  await stack.query('ACCOUNTS', 'UPDATE match_cursors SET position = 0')
  await loadIndicators(['old.known.example', 'new.known.example'], 'second')
  expect(await readAlerts()).toEqual(['known.example new.known.example'])
})

test('an asset and an indicator raise one alert for each account, whatever repeats', async () => {
  const [one, two, gone] = [await watch(['once.example']), await watch(['once.example']), await watch(['once.example'])]
  await ask(gone.customer, 'remove', ['once.example'])
  await Promise.all(['first', 'second', 'first'].map((source) => loadIndicators(['once.example'], source)))
  await Promise.all([stack.runScheduled(), one.receiver.waitFor(1)])
  await settle()

  // The delivery log would drop a repeat for a week, so the outbox is made to refuse one.
  await stack.query('ACCOUNTS', `CREATE TRIGGER refuse BEFORE INSERT ON notices BEGIN SELECT RAISE(ABORT, 'no'); END`)
  await stack.admin('corpus/erase', { indicator: 'once.example' })
  await loadIndicators(['once.example'])
  await settle().finally(() => stack.query('ACCOUNTS', 'DROP TRIGGER refuse'))

  const alerts = await Promise.all([one, two, gone].map(({ readAlerts }) => readAlerts()))
  expect(alerts).toEqual([['once.example once.example'], ['once.example once.example'], []])
  expect((await ask(one.customer, 'remove', ['once.example'])).data.count).toBe(1)
})

test('an alert whose commit failed before a restart is raised after it', async () => {
  const { readAlerts } = await watch(['crash.example'])
  await stack.query('ACCOUNTS', `CREATE TRIGGER refuse BEFORE INSERT ON notices BEGIN SELECT RAISE(ABORT, 'no'); END`)
  stack.logs.length = 0
  await loadIndicators(['crash.example'])
  await eventually(() => stack.logs.join()).toContain('job.failed')
  await stack.restart()
  await stack.query('ACCOUNTS', 'DROP TRIGGER refuse')
  await stack.runScheduled()
  expect(await readAlerts()).toEqual(['crash.example crash.example'])
})

test('listings, sessions and credentials under a domain are counted, and name no person', async () => {
  const session = (email: string) => ({ email, domain: 'slack.com', session_type: 'cookie', cookie_name: 'd' })
  await load('session', [session('early@firm.example')])
  const { receiver } = await watch(['firm.example'])
  await load('session', ['pat@firm.example', 'sam@eu.firm.example', 'kim@else.example'].map(session))
  await load('victim', [{ domain: 'firm.example', group: 'ExampleLocker', discovered: '2026-01-01' }])
  await load('machine_credential', [{ domain: 'ci.firm.example', type: 'npm_token', fingerprint: 'one' }])

  const events = (await receiver.waitFor(3)).sort((a, b) => a.payload.kind.localeCompare(b.payload.kind))
  const counts = { machine_credentials: 1, ransomware_listing: 1, stolen_sessions: 2 }
  expect(events.map(({ type, payload }) => [type, payload])).toEqual(
    Object.entries(counts).map(([kind, count]) => [
      'asset.exposed',
      { id: expect.any(String), asset: 'firm.example', kind, count },
    ]),
  )
})

test('an exposure is told of once however many report it, and a session only when it is live', async () => {
  const { customer } = await watch(['twice.example'])
  const readCounts = async () => {
    const parts = ['sessions', 'victims', 'machine_credentials']
    const heads = parts.map((part) => `(SELECT max(id) FROM ${part}) AS ${part}`)
    const cursors = parts.map((part) => `max(position) FILTER (WHERE part = '${part}') AS ${part}`)
    const state = `SELECT ${cursors}, (SELECT count(*) FROM notices) AS waiting FROM match_cursors`
    const [ends] = await stack.query('CORPUS', `SELECT ${heads}, 0 AS waiting`)
    await eventually(() => stack.query('ACCOUNTS', state)).toEqual([ends])
    const { deliveries } = (await customer.post('/v1/webhook/deliveries')).data
    return deliveries.map(({ payload }: any) => `${payload.kind} ${payload.count}`).sort()
  }
  const session = (name: string, expires_at?: string) => {
    return { email: `${name}@twice.example`, domain: 'slack.com', session_type: 'cookie', cookie_name: 'd', expires_at }
  }
  const expired = ['old', 'back', 'elsewhere'].map((name) => session(name, '2020-01-01'))
  for (const source of ['first', 'second', 'first']) {
    await load('session', [session('live'), session('live'), ...expired], source)
    await load('victim', [{ domain: 'twice.example', group: 'ExampleLocker', discovered: '2026-01-01' }], source)
    await load('machine_credential', [{ domain: 'twice.example', type: 'npm_token', fingerprint: 'one' }], source)
  }
  const once = ['machine_credentials 1', 'ransomware_listing 1', 'stolen_sessions 1']
  expect(await readCounts()).toEqual(once)

  // A cookie that had expired is stolen anew, as a source that knew it and one that did not report.
  await load('session', [session('back'), session('live', '2999-01-01')], 'second')
  await readCounts()
  await load('session', [session('back')], 'first')
  await load('session', [session('elsewhere'), session('back')], 'third')
  expect(await readCounts()).toEqual([...once, 'stolen_sessions 1', 'stolen_sessions 1'])
})

test('an import of several pages that concerns more assets than one query returns loses no alert', async () => {
  const { customer, receiver } = await watch(['wide.example', 'a.wide.example', 'b.a.wide.example'])
  await customer.post('/v1/webhook/configure', { webhook_url: `https://${receiver.source}`, events: ['test'] })
  await loadIndicators([...range(700, (n) => `n${n}.b.a.wide.example`), ...range(1500, (n) => `n${n}.other.example`)])
  await settle()
  const raised = 'SELECT count(*) AS n FROM asset_alerts JOIN assets ON id = asset_id WHERE account_id = ?'
  expect(await stack.query('ACCOUNTS', raised, customer.id)).toEqual([{ n: 2100 }])
})

test("a flood of matches holds up neither the account's other events nor another account's, and none is lost", async () => {
  const [flooded, other] = [await watch(['flood.example']), await watch(['calm.example'])]
  const open = Promise.withResolvers<void>()
  stack.simulator.serve(flooded.receiver.source, () => open.promise.then(() => new Response(null, { status: 204 })))
  const listSent = () => flooded.receiver.requests().map(({ body }) => JSON.parse(body))
  await loadIndicators(range(600, (index) => `host-${index}.flood.example`))
  await settle()
  await flooded.customer.check('bulk-ioc', { iocs: ['host-1.flood.example'] })
  await loadIndicators(['www.calm.example'])
  expect(await other.receiver.waitFor(1)).toMatchObject([{ type: 'asset.matched' }])
  await settle()

  const sentBefore = listSent().length
  open.resolve()
  await eventually(() => new Set(listSent().map(({ payload }) => payload.id)).size).toBe(601)
  expect(listSent().findIndex(({ type }) => type === 'finding')).toBeLessThan(sentBefore + 12)
})
