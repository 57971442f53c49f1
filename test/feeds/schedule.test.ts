import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { DAY, MINUTE } from '../../shared/platform/time.ts'
import { listNameFeeds } from '../../shared/watches/stream/feeds.ts'
import { KEV_FILE } from '../../simulator/providers/kev.ts'
import { eventually } from '../support/helpers.ts'
import { useStack } from '../support/use-stack.ts'
import { driveFeeds } from './support.ts'

const LIST = 'lists.example/block.txt'
const stack = useStack({
  settings: { VICTIM_HISTORY_MONTHS: '2', FEED_LISTS: `Own=https://${LIST}?token=hidden, https://nameless.example/` },
})
const { check, sync, getStatus, serve, match, listVictims } = driveFeeds(stack)

const run = (sql: string, ...values: unknown[]) => stack.query('CORPUS', sql, ...values)
const waitFor = (feed: string, state: string) => eventually(async () => (await getStatus(feed)).state).toBe(state)
const corpusFeeds = async () =>
  (await stack.admin('status')).feeds.filter(({ name }: any) => !listNameFeeds({}).some((feed) => feed.name === name))
const listStates = async () => (await corpusFeeds()).map((feed: any) => feed.state)
const listPaths = (source: string) => stack.simulator.seen(source).map(({ url }) => url.host + url.pathname)

test('with FEED_SYNC off, nothing is fetched unasked, and nothing reads as clean', async () => {
  await stack.runScheduled()
  expect(new Set(await listStates())).toEqual(new Set(['never']))
  expect(stack.simulator.seen()).toEqual([])

  const customer = await stack.createCustomer()
  const answers = await Promise.all([
    customer.check('bulk-ioc', { iocs: ['example.org'] }),
    customer.check('ioc-pivot', { ioc: 'example.org' }),
    customer.check('threat-actor', { actor: 'Nobody' }),
    customer.check('threat-actor', { action: 'exploit-chatter', cve_id: 'CVE-2098-1000' }),
    customer.check('tech-stack-cve', { tech_stack: ['SQLite'] }),
    customer.post('/v1/intel/cve', { keyword: 'log4j' }),
  ])
  for (const { status, body } of answers)
    expect([status, body.error]).toEqual([500, expect.stringContaining('never loaded')])
  expect((await customer.info()).credits_usd).toBe(100)
})

test('feeds/sync is for the operator, and names the feeds that exist', async () => {
  expect((await stack.post('/v1/admin/feeds/sync')).status).toBe(401)
  const { status, body } = await stack.postAsAdmin('feeds/sync', { feed: 'kve' })
  expect([status, body.error]).toEqual([400, expect.stringMatching(/^feed must be one of: .*kev, /)])
})

test('an unchanged file is not downloaded again, unless its data was erased', async () => {
  const first = await sync('feodo')
  const second = await sync('feodo')
  expect(second).toMatchObject({ state: 'ok', records: 1 })
  expect(second.last_success > first.last_success).toBe(true)
  await stack.admin('corpus/erase', { source: 'feodo' })
  await sync('feodo')
  expect(stack.simulator.seen('feodo').map(({ headers }) => headers.has('if-none-match'))).toEqual([false, true, false])
  expect(await match('192.0.2.201')).toEqual([true])
  expect((await stack.admin('status')).corpus).toMatchObject({ indicators: 1, victims: 0 })
})

test('ThreatFox is asked only for the days since the last sync', async () => {
  await sync('threatfox')
  await sync('threatfox')
  expect(stack.simulator.seen('threatfox').map(({ body }) => JSON.parse(body).days)).toEqual([7, 1])
})

test('an address that a feed sends again unchanged gets no new version', async () => {
  const data = [{ ioc: '198.51.100.7:443', ioc_type: 'ip:port' }]
  serve('threatfox-api.abuse.ch/', JSON.stringify({ query_status: 'ok', data }))
  const syncAndRead = async () => {
    await sync('threatfox')
    return run(`SELECT added_at FROM publications WHERE value = '198.51.100.7'`)
  }
  const first = await syncAndRead()
  expect(first).toHaveLength(1)
  expect(await syncAndRead()).toEqual(first)
})

test('a plain list takes mixed values and cannot condemn bystanders', async () => {
  const values = ['\uFEFF# Title', '0.0.0.0 hosts.example', '198.51.100.64/28 ; remark', 'hxxp://listed[.]example/a']
  serve(LIST, [...values, 'co.uk', 'github.com', '192.168.1.1'].join('\r\n'))
  expect(await sync('own')).toMatchObject({ state: 'ok', records: 3, skipped: 3 })
  expect(await match('a.hosts.example', '198.51.100.70', 'http://listed.example/a')).toEqual([true, true, true])
  expect(await match('example.co.uk', 'github.com', '192.168.1.1')).toEqual([false, false, false])
})

test.each([
  ['an adblock list', '[Adblock Plus 2.0]\n||hosts.example^\n||*.wild.example^\n@@||bank.example^\nsetup.exe\n'],
  [
    'JSON',
    JSON.stringify({
      allowlist: ['bank.example'],
      blocklist: ['hosts.example'],
      domains: ['*.wild.example', 'setup.exe'],
    }),
  ],
])('%s gives what it blocks, as in an import', async (_, list) => {
  serve(LIST, list)
  expect(await sync('own')).toMatchObject({ state: 'ok', records: 2, skipped: 2 })
  expect(await match('hosts.example', 'a.wild.example', 'bank.example')).toEqual([true, true, false])
})

test('a list that was mistyped has failed and never loaded, so no miss counts', async () => {
  expect((await sync('feed-lists#2')).reason).toMatch(/^Entry 2 of FEED_LISTS must be name=URL/)
  expect(await match('a.hosts.example', 'example.co.uk')).toEqual([true, null])
  await run(`DELETE FROM feeds WHERE name = 'feed-lists#2'`)
})

test('a list is gunzipped where that is declared, and no other document replaces it', async () => {
  const list = 'hosts.example\n198.51.100.64/28\nhttp://listed.example/a\n'
  const page = '<!doctype html>\n<p>\nbystander.example\n</p>\n'
  const replies: [string | Buffer, Record<string, string>, string | null][] = [
    [gzipSync(list), { 'content-type': 'application/x-gzip' }, null],
    [gzipSync(list), { 'content-disposition': 'attachment; filename="list.txt.gz"' }, null],
    [gzipSync(list), { 'content-type': 'application/gzip', 'content-encoding': 'gzip' }, null],
    [list, { 'content-type': 'text/html' }, null],
    [gzipSync(list), {}, 'The download is not in the format of this feed.'],
    [page, { 'content-type': 'text/plain' }, 'The download is not in the format of this feed.'],
    [page, { 'content-type': 'text/html' }, 'The host sent a web page instead of the feed.'],
  ]
  for (const [body, headers, reason] of replies) {
    serve(LIST, body, { headers })
    expect(await sync('own'), JSON.stringify(headers)).toMatchObject({
      state: reason ? 'failed' : 'ok',
      reason,
      records: 3,
    })
  }
  expect(await match('hosts.example', 'bystander.example')).toEqual([true, false])
})

test('a long list that breaks off delists nothing', async () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `host-${index}.example\n`).join('')
  serve(LIST, lines, { headers: { 'content-length': String(lines.length + 100), connection: 'close' } })
  expect(await sync('own')).toMatchObject({ state: 'failed', reason: 'The download was cut off.', records: 3 })
  expect(await match('hosts.example')).toEqual([true])
  serve(LIST, lines)
  expect(await sync('own')).toMatchObject({ state: 'ok', records: 3000 })
  expect(await match('hosts.example', 'host-2999.example')).toEqual([false, true])
})

test('until every month of history is loaded, a victim is found but a miss is no verdict', async () => {
  const months = [0, 1].map((back) => new Date(Date.UTC(new Date().getUTCFullYear(), new Date().getUTCMonth() - back)))
  const [latest = '', earlier = ''] = months.map(
    (date) => `api.ransomware.live/v2/victims/${date.getUTCFullYear()}/${date.getUTCMonth() + 1}`,
  )
  const post = (domain: string) => ({ domain, group: 'Old', discovered: '2026-01-05 10:00:00' })
  const getWait = async () =>
    (await run(`SELECT next_at - last_success AS ms FROM feeds WHERE name = 'ransomware'`))[0].ms
  const ask = (domain: string) => check('ransomware-risk', { domain })
  serve('www.ransomlook.io/api/posts/', 'Bad gateway', { status: 502 })
  serve(earlier, JSON.stringify(['old.example', 'https://directory.example/company/old', 'm***.example'].map(post)))
  const waits = []
  for (let step = 0; step < 5; step++) {
    expect(await sync('ransomware')).toMatchObject({ state: 'ok', stale: true })
    waits.push((await getWait()) / MINUTE)
  }
  expect(waits).toEqual([1.5, 1.5, 1.5, 1.5, 120])
  await stack.runScheduled()
  expect((await getStatus('ransomware')).reason).toContain(`${months[0].toISOString().slice(0, 7)} still to load`)
  expect(await listVictims()).toEqual(['live-victim.example', 'old.example'])
  expect(await ask('old.example')).toMatchObject({ outcome: 'flagged' })
  expect(await ask('example.org')).toMatchObject({ outcome: 'unknown', degraded: true, on_victim_list: null })

  stack.simulator.reset()
  serve(latest, '[]')
  expect(await sync('ransomware')).toMatchObject({ stale: false, reason: null })
  expect(await ask('example.org')).toMatchObject({ outcome: 'clean', degraded: false })
})

test('failures back off, and a throttled feed waits as long as it is told', async () => {
  const getWait = async () => (await run(`SELECT next_at - last_attempt AS ms FROM feeds WHERE name = 'kev'`))[0].ms
  stack.simulator.fail('kev', '500')
  for (const minutes of [1, 2, 4]) {
    expect(await sync('kev')).toMatchObject({ state: 'failed', last_success: null })
    expect(await getWait()).toBe(minutes * MINUTE)
  }
  serve(KEV_FILE, '', { status: 429, headers: { 'retry-after': '3600' } })
  await sync('kev')
  expect(await getWait()).toBeGreaterThanOrEqual(60 * MINUTE)
})

test('a stale feed still gives its hits, but misses of its types are no verdict and cost nothing', async () => {
  await run(`UPDATE loads SET loaded_at = loaded_at - ?1, stale_at = stale_at - ?1 WHERE source = 'feodo'`, DAY)
  await run(`UPDATE feeds SET last_success = last_success - ? WHERE name = 'feodo'`, DAY)
  await stack.runScheduled()
  expect((await getStatus('feodo')).stale).toBe(true)
  expect(await match('192.0.2.201', '192.0.2.1', 'example.org')).toEqual([true, null, false])

  const { data, headers } = await (await stack.createCustomer()).check('ioc-pivot', { ioc: '192.0.2.1' })
  expect(data.consulted[0].detail).toContain('the feed feodo is stale')
  expect(data).toMatchObject({ matched: null, degraded: true, consulted: [{ source: 'indicators', status: 'stale' }] })
  expect(Number(headers.get('x-rs-charged-usd'))).toBe(0)
})

test('a sync that a crash interrupted is taken up again, and new settings take effect', async () => {
  await sync('openphish')
  stack.simulator.fail('kev', 'timeout', { times: 1 })
  await stack.admin('feeds/sync', { feed: 'kev' })
  await eventually(() => listPaths('kev')).toHaveLength(1)
  await stack.restart({ COMMERCIAL_USE: 'true', DISABLED_FEEDS: 'feodo', ABUSECH_AUTH_KEY: '', FEED_LISTS: '' })

  await run(`UPDATE feeds SET lease_until = 1, next_at = 1 WHERE name = 'kev'`)
  expect(await getStatus('kev')).toMatchObject({ state: 'failed', reason: expect.stringContaining('interrupted') })
  await stack.runScheduled()
  await waitFor('kev', 'ok')
})

test('a feed that is switched off degrades nothing', async () => {
  for (const feed of ['feodo', 'openphish', 'threatfox']) expect((await getStatus(feed)).state).toBe('disabled')
  expect((await stack.postAsAdmin('feeds/sync', { feed: 'urlhaus' })).body.error).toContain('needs ABUSECH_AUTH_KEY')
  expect(await check('bulk-ioc', { iocs: ['192.0.2.201', 'example.org'] })).toMatchObject({
    matched: 1,
    degraded: false,
  })
})

test('what COMMERCIAL_USE forbids is no longer served', async () => {
  await waitFor('ransomware', 'ok')
  expect(await match('https://lure.example/verify')).toEqual([false])
  expect(await listVictims()).toEqual(['look-victim.example'])
})

test('the cron syncs each feed that is on and due, once', async () => {
  await stack.restart({ FEED_SYNC: '', LICENSED_SOURCES: 'openphish', RANSOMWARE_LIVE_API_KEY: crypto.randomUUID() })
  await run(`UPDATE feeds SET next_at = iif(name = 'kev', next_at, 0)`)
  for (let minute = 0; minute < 2; minute++) {
    await stack.runScheduled()
    await eventually(async () => new Set(await listStates())).toEqual(new Set(['ok', 'disabled']))
  }
  expect(['epss', 'openphish', 'kev', 'feodo'].map((feed) => listPaths(feed).length)).toEqual([1, 1, 0, 0])
  expect(await listVictims()).toContain('pro-victim.example')
  expect(listPaths('ransomware').filter((path) => path.startsWith('api.ransomware.live'))).toEqual([])
})
