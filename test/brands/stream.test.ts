import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { describeLogs } from '../../cli/describe-logs.ts'
import { getTilePath } from '../../shared/engines/ct/tiles.ts'
import { DAY, toDay } from '../../shared/platform/time.ts'
import { LOGGED_LOOKALIKE, lookalikes } from '../../simulator/lookalikes.ts'
import { ctLogs, LOG_HOST, SimulatedLog, whoisDs } from '../../simulator/providers/name-streams.ts'
import { driveFeeds } from '../feeds/support.ts'
import { eventually, findTraces } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'
import { getLogStatus, watchBrands } from './support.ts'

const stack = useStack({
  settings: { OPERATOR_CONTACT: 'ops@redshank.example', PROVIDER_LIMITS: '{"webrisk":{"per_day":200}}' },
})
const { sync, serve, getStatus, match } = driveFeeds(stack)

const getLog = (name: string) => stack.simulator.state(ctLogs).get(name) as SimulatedLog
const listPaths = () => stack.simulator.seen('ct').map(({ url }) => url.pathname)
const listTold = (events: any[]) =>
  events.flatMap(({ type, payload }) => (type === 'watch.changed' ? payload.added : []))

test('nothing is read while no brand is watched', async () => {
  expect((await stack.admin('feeds/sync', { feed: 'ct' })).started).toEqual(['ct'])
  await eventually(() => stack.query('CORPUS', 'SELECT name FROM feeds WHERE last_success')).toEqual([{ name: 'ct' }])
  expect(await getStatus('ct')).toMatchObject({ state: 'disabled', reason: expect.stringContaining('brand') })
  expect(stack.simulator.seen()).toEqual([])
})

describe('with a watch on example.com', () => {
  let customer: Customer
  let watch: Awaited<ReturnType<typeof watchBrands>>
  beforeEach(async () => {
    customer = await stack.createCustomer()
    watch = await watchBrands(customer, ['example.com', 'example.org'], {
      keywords: ['waderpay'],
      allow: ['example.net'],
    })
    await sync('ct')
  })
  afterEach(() => watch.remove())

  test('a certificate becomes one ranked finding of each watch, told once and free of charge', async () => {
    const receiver = await registerReceiver(stack, customer)
    const other = await watchBrands(await stack.createCustomer(), ['example.com'])
    const { host } = LOGGED_LOOKALIKE
    expect(listPaths().filter((path) => path.includes('tile'))).toEqual([])

    const index = getLog('alder').add([`*.${host}`, host, `www.${host}`])
    getLog('alder').size += 600
    getLog('alder').add(['mail.example.com', 'example.org', 'shop.example.net', 'WaderPay.pages.dev'])
    getLog('birch').add([lookalikes.phishing])
    getLog('birch').add([lookalikes.parked], { isFinal: true })
    expect(await sync('ct')).toMatchObject({ state: 'ok', records: 604 })

    const findings = await watch.findings()
    expect(findings.map(({ severity, evidence }) => [severity, evidence.domain, evidence.technique])).toEqual([
      ['CRITICAL', lookalikes.phishing, 'homoglyph'],
      ['HIGH', host, 'embedded'],
      ['MEDIUM', 'waderpay.pages.dev', 'embedded'],
      ['LOW', lookalikes.parked, 'typo'],
    ])
    expect(findings[1].evidence).toMatchObject({
      seen_in: 'ct',
      resembles: 'example',
      matched: 'example',
      resolves: true,
      newly_registered: true,
      gsb_flagged: false,
      log: `https://${LOG_HOST}/alder/`,
      log_index: index,
    })
    expect(await other.hosts()).toEqual(expect.arrayContaining([host, 'example.org', 'shop.example.net']))
    expect(listPaths().filter((path) => path.startsWith('/alder/tile/data'))).toEqual([])
    const agents = new Set(stack.simulator.seen('ct').map(({ headers }) => headers.get('user-agent')))
    expect([...agents]).toEqual([expect.stringMatching(/^Redshank\/\S+ \(ops@redshank\.example\)$/)])

    const asked = stack.simulator.seen('webrisk').length
    getLog('birch').add([host], { isFinal: true })
    await sync('ct')
    expect(stack.simulator.seen('webrisk')).toHaveLength(asked)
    getLog('birch').add(['example-last.test'])
    await sync('ct')
    await eventually(() => listTold(receiver.events()).map(({ evidence }) => evidence.domain)).toContain(
      'example-last.test',
    )
    expect(listTold(receiver.events())).toHaveLength(5)
    expect(await customer.charges()).toEqual([])
    expect((await stack.admin('status')).corpus.indicators).toBe(0)
    expect(await findTraces(stack, [host, 'unrelated.test'])).toEqual([])
    await other.remove()
  })

  test('a 429 with a date is waited out, across a restart, while the other log goes on', async () => {
    const until = new Date(Date.now() + DAY / 2).toUTCString()
    serve(`${LOG_HOST}/alder/tile`, '', { status: 429, headers: { 'retry-after': until } })
    getLog('alder').add(['example-late.test'])
    getLog('birch').add(['example-prompt.test'])
    expect(await sync('ct')).toMatchObject({ state: 'ok', reason: expect.stringContaining('1 of 2 logs') })
    const status = await getLogStatus(stack, 'alder')
    expect(status).toMatchObject({ lag: 1, skipped: 0, error: 'The log is rate-limiting us.' })
    expect(Math.abs(Date.parse(status.retry_at) - Date.parse(until))).toBeLessThan(60_000)

    await stack.restart()
    stack.simulator.reset()
    await sync('ct')
    expect(listPaths()).toEqual(['/birch/checkpoint'])
    await stack.query('CORPUS', `UPDATE ct_logs SET state = json_set(state, '$.retryAt', 1)`)
    expect(await sync('ct')).toMatchObject({ state: 'ok', reason: null })
    expect(await watch.hosts()).toEqual(['example-late.test', 'example-prompt.test'])
  })

  test('a damaged tile stops nothing, shows as a gap, and is read once it is mended', async () => {
    const log = getLog('alder')
    const [mendable, lost] = ['example-a.test', 'example-b.test', 'example-c.test'].map((host) => {
      log.size += 256 - (log.size % 256)
      return log.add([host]) / 256
    })
    const damage = (kind: 'names' | 'data', tile: number) =>
      serve(`${LOG_HOST}/alder/${getTilePath(kind, tile, 256)}`, 'oops')
    damage('names', mendable)
    damage('names', lost)
    damage('data', lost)
    await sync('ct')
    expect(await watch.hosts()).toEqual(['example-a.test', 'example-c.test'])
    const status = await getLogStatus(stack, 'alder')
    expect(status).toMatchObject({ lag: 0, skipped: 256, gaps: [{ start: 256 * lost, retrying: true }] })
    expect(describeLogs([status]).join('\n')).toContain(`Skipped ${256 * lost} to ${256 * lost + 255} of ${status.url}`)

    stack.simulator.reset()
    await sync('ct')
    expect(await watch.hosts()).toContain('example-b.test')
    expect(await getLogStatus(stack, 'alder')).toMatchObject({ skipped: 0, gaps: [] })
  })

  test('a log whose tiles all fail loses nothing, and one that is far ahead is taken up at its head', async () => {
    stack.simulator.fail('ct', { status: 403, body: 'Denied' }, { when: ({ url }) => url.pathname.includes('/tile/') })
    for (const name of ['alder', 'birch']) {
      getLog(name).add([`example-${name}.test`])
      getLog(name).size += 2999
    }
    expect(await sync('ct')).toMatchObject({ state: 'failed', reason: expect.stringContaining('403') })
    expect(await getLogStatus(stack, 'birch')).toMatchObject({ lag: 3000, skipped: 0 })

    stack.simulator.reset()
    getLog('birch').size += 9_000_000
    await sync('ct')
    expect(await watch.hosts()).toEqual(['example-alder.test'])
    const skipped = { lag: 0, skipped: 9_003_000, gaps: [{ retrying: false }] }
    expect(await getLogStatus(stack, 'birch')).toMatchObject(skipped)
  })

  test('an unfinished tile that has gone is read from the whole one, up to the checkpoint', async () => {
    const log = getLog('birch')
    log.add(['example-first.test'])
    const checkpoint = await (await fetch(`${stack.simulator.settings.EGRESS_URL}/${LOG_HOST}/birch/checkpoint`)).text()
    log.add(['example-second.test'])
    log.size += 256
    serve(`${LOG_HOST}/birch/checkpoint`, checkpoint)
    await sync('ct')
    expect(await watch.hosts()).toEqual(['example-first.test'])
  })

  test('new shards are picked up from the list, and the last choice stands while it cannot be read', async () => {
    const listFollowed = async () => (await stack.admin('status')).ct_logs.map(({ url }: any) => url.split('/')[3])
    const logs = stack.simulator.state(ctLogs)
    logs.set('cedar', Object.assign(new SimulatedLog(), { state: 'qualified' }))
    logs.set('pending', Object.assign(new SimulatedLog(), { state: 'pending' }))
    getLog('birch').endsAt = Date.now() - DAY
    await sync('ct', true)
    expect(await listFollowed()).toEqual(['alder', 'cedar'])

    serve('www.gstatic.com/ct/', '<html>')
    expect(await sync('ct', true)).toMatchObject({ state: 'ok', reason: expect.stringContaining('list of logs') })
    expect(await listFollowed()).toEqual(['alder', 'cedar'])
  })

  test('a flood is stored whole and told in batches, and leaves most of a budget to live calls', async () => {
    const receiver = await registerReceiver(stack, customer)
    for (const source of ['dns', 'rdap']) stack.simulator.fail(source, '500')
    for (let at = 0; at < 1200; at++) getLog('alder').add([`example-login.flood-${at}.com`])
    await sync('ct')
    const findings = await watch.findings()
    expect(findings).toHaveLength(1200)
    expect(new Set(findings.map(({ severity, evidence }) => `${severity} ${evidence.resolves}`))).toEqual(
      new Set(['MEDIUM null']),
    )
    expect(stack.simulator.seen('webrisk').length).toBeLessThanOrEqual(200 / 5)
    expect(findings.some(({ evidence }) => evidence.gsb_flagged === false)).toBe(true)
    await eventually(() => listTold(receiver.events()).length).toBe(1200)
    expect(receiver.events().length).toBeLessThan(100)
  })

  test('new registrations are matched, with the days that were missed, and never enter the corpus', async () => {
    const days = stack.simulator.state(whoisDs)
    const getDay = (ago: number) => toDay(Date.now() - ago * DAY)
    days.set(getDay(1), ['bakery.test', 'example-shop.test'])
    days.set(getDay(2), ['exarnple.test'])
    expect(await sync('new-domains')).toMatchObject({ state: 'ok', records: 2 })
    expect(await watch.findings()).toMatchObject([{ severity: 'MEDIUM', evidence: { seen_in: 'new-domains' } }])

    await stack.query('CORPUS', `UPDATE feeds SET cursor = json_object('day', ?) WHERE name = 'new-domains'`, getDay(4))
    expect(await sync('new-domains')).toMatchObject({ records: 3, reason: expect.stringContaining(getDay(3)) })
    expect(await watch.hosts()).toEqual(['example-shop.test', 'exarnple.test'])
    expect((await stack.admin('status')).corpus.indicators).toBe(0)

    days.clear()
    expect(await sync('new-domains')).toMatchObject({ state: 'failed', reason: expect.stringContaining('web page') })
  })

  test('a new indicator is a finding at once and makes a known one worse, unless it is restricted', async () => {
    getLog('alder').add(['example-pay.top'])
    await sync('ct')
    const load = (values: string[], more = {}) =>
      stack.admin('corpus/import', {
        kind: 'indicator',
        source: 'desk',
        records: values.map((value) => ({ value })),
        ...more,
      })
    await load(['example-secret.top'], { tlp: 'amber' })
    await load(['example-pay.top', 'https://example-id.top/login', 'unrelated.top'])
    const read = async () =>
      (await watch.findings()).map(({ severity, evidence: e }) => `${severity} ${e.domain} ${e.seen_in}`).sort()
    await eventually(read).toEqual(['HIGH example-id.top corpus', 'HIGH example-pay.top ct'])
    expect(await match('example-id.top')).toEqual([false])
  })

  test("the minute's job reads the operator's own log and list, and forgets the log with the last brand", async () => {
    const others = (await stack.admin('status')).feeds
      .map(({ name }: any) => name)
      .filter((name: string) => name !== 'ct')
    const settings = { CT_LOGS: `https://${LOG_HOST}/pending`, NEW_DOMAINS_URL: 'https://lists.example/new.txt' }
    await stack.restart({
      ...settings,
      FEED_SYNC: 'on',
      DISABLED_FEEDS: others.filter((name: string) => name !== 'new-domains').join(),
    })
    serve(
      'lists.example/',
      '\uFEFF# New today\r\ndate,domain\r\n2026-01-02,"Exämple.COM"\r\nbakery.test\r\nexample-end.test',
    )
    await stack.query('CORPUS', 'UPDATE feeds SET next_at = 0')
    await stack.runScheduled()
    await eventually(watch.hosts).toEqual(['example-end.test', 'xn--exmple-cua.com'])
    await eventually(async () => (await stack.admin('status')).ct_logs).toMatchObject([
      { url: `${settings.CT_LOGS}/`, lag: 0 },
    ])

    await watch.remove()
    await stack.runScheduled()
    expect((await stack.admin('status')).ct_logs).toEqual([])
  })
})
