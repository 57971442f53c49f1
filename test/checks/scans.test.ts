import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { rdap } from '../../simulator/providers/rdap.ts'
import { MALWARE_MARK, scanner } from '../../simulator/providers/virustotal-scans.ts'
import { eventually } from '../support/helpers.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
let customer: Customer

const LISTED_PAGE = 'https://pages.example.org/prize'
const LISTED_FILE = 'A file whose hash is in the corpus.'

const read = async (endpoint: string) => ((await (await fetch(stack.url + endpoint)).json()) as any).data
async function awaitEnd(endpoint: string) {
  await eventually(async () => (await read(endpoint)).status).not.toBe('pending')
  return read(endpoint)
}
function scanServedFile(respond: () => Response) {
  stack.simulator.serve('host.example/', respond)
  return customer.check('scan-file', { file_url: 'https://host.example/a%20file.bin' })
}
/** Earlier tests' scans go on polling. */
const listRequests = () => stack.simulator.seen().filter(({ url }) => !url.pathname.includes('/analyses/'))
const listUploads = () => stack.simulator.seen('virustotal').filter(({ method }) => method === 'POST')

beforeAll(async () => {
  const records = [cast.badDomain, LISTED_PAGE, sha256Hex(LISTED_FILE)].map((value) => ({ value }))
  await stack.admin('corpus/import', { kind: 'indicator', source: 'test', records })
})
beforeEach(async () => {
  customer = await stack.createCustomer()
  stack.simulator.state(scanner).isBusy = false
})

describe('link-check', () => {
  const check = async (url: string) => (await customer.check('link-check', { url })).data

  test('a defanged link under a listed domain is high, and is not visited', async () => {
    expect(await check('hxxps://login.bad[.]example/x')).toMatchObject({
      target: 'https://login.bad.example/x',
      level: 'high',
      flagged: true,
      reasons: ['The indicator corpus lists its domain.', 'Its domain was registered 4 days ago.'],
      signals: { ioc_corpus: true, domain_age_days: 4 },
    })
    expect(stack.simulator.seen().filter(({ url }) => url.hostname.endsWith(cast.badDomain))).toEqual([])
  })

  test('a listed page does not flag its neighbours, which are unknown and never safe', async () => {
    expect((await check(LISTED_PAGE)).level).toBe('high')
    expect(await check('https://pages.example.org/other')).toMatchObject({
      level: 'unknown',
      flagged: false,
      degraded: false,
      reasons: [],
      signals: { ioc_corpus: false, safe_browsing: false },
    })
  })

  test('a young domain is medium, and a suffix without a registry has no age', async () => {
    stack.simulator.state(rdap).ages.set('fresh.example', 2)
    expect(await check('fresh.example')).toMatchObject({
      level: 'medium',
      reasons: [expect.stringContaining('2 days')],
    })
    expect((await check('https://example.io/')).signals.domain_age_days).toBeNull()
  })

  test('without Web Risk a miss is degraded and free', async () => {
    stack.simulator.fail('webrisk', '500')
    expect(await check('https://example.org/')).toMatchObject({ degraded: true, signals: { safe_browsing: null } })
    expect((await customer.info()).credits_usd).toBe(100)
  })
})

describe('scan-url', () => {
  test('a scan outlives a restart unread, tells the webhook, and is sealed at rest', async () => {
    stack.simulator.serve('hooks.example/', () => new Response())
    await customer.post('/v1/webhook/configure', {
      webhook_url: 'https://hooks.example/in',
      events: ['analysis.completed'],
    })
    stack.simulator.state(scanner).isBusy = true
    const target = `${cast.badUrl}?who=marker-of-this-scan`
    const { data } = await customer.check('scan-url', { url: target })
    expect(data).toMatchObject({ status: 'pending', target, immediate_signal: 'flagged' })
    expect(await read(data.poll_endpoint)).toMatchObject({ status: 'pending', verdict: 'pending' })

    await stack.restart()
    stack.simulator.state(scanner).isBusy = false
    await eventually(() => stack.simulator.seen('hooks.example/').length).toBe(1)
    const result = {
      analysis_id: data.analysis_id,
      status: 'completed',
      verdict: 'malicious',
      malicious: 12,
      total_engines: 70,
    }
    expect(JSON.parse(stack.simulator.seen('hooks.example/')[0]?.body ?? '')).toMatchObject({
      type: 'analysis.completed',
      payload: result,
    })
    expect((await stack.post(data.poll_endpoint)).data).toMatchObject(result)
    expect((await customer.info()).credits_usd).toBe(99.95)

    const files = (await readdir(stack.stateDir, { recursive: true, withFileTypes: true })).filter((one) =>
      one.isFile(),
    )
    const stored = await Promise.all(
      files.map((file) => readFile(join(file.parentPath, file.name), 'latin1').catch(() => '')),
    )
    const traces = [...stored, ...stack.logs].filter(
      (text) => text.includes('marker-of') || text.includes(data.analysis_id),
    )
    expect(traces.length).toBe(0)
  })

  test.each([
    ['https://example.org/', 'clean'],
    [LISTED_PAGE, 'suspicious'],
  ])('when no engine objects, %s is %s, after a failed poll too', async (url, verdict) => {
    stack.simulator.fail('virustotal', 'html', { times: 1, when: ({ method }) => method === 'GET' })
    const { data } = await customer.check('scan-url', { url })
    expect(await awaitEnd(data.poll_endpoint)).toMatchObject({ status: 'completed', verdict, malicious: 0 })
  })

  const loseAnalyses = () =>
    stack.simulator.serve('www.virustotal.com/api/v3/analyses/', () =>
      Response.json({ error: { code: 'NotFoundError' } }, { status: 404 }),
    )
  const listLedger = async () =>
    (
      await stack.query(
        'ACCOUNTS',
        `SELECT kind FROM ledger WHERE account_id = ? AND calls <> 0 ORDER BY seq`,
        customer.id,
      )
    ).map(({ kind }) => kind)

  test('a scan that fails is reversed once, also after a replay and a restart, and a retry starts another', async () => {
    const scan = () => customer.check('scan-url', { url: 'https://example.org/' }, { 'idempotency-key': 'once' })
    stack.simulator.state(scanner).isBusy = true
    const { data } = await scan()
    expect((await scan()).data.analysis_id).toBe(data.analysis_id)
    expect((await customer.info()).credits_usd).toBe(99.95)

    loseAnalyses()
    const [ended] = await Promise.all([1, 2, 3].map(() => awaitEnd(data.poll_endpoint)))
    expect(ended).toMatchObject({ status: 'failed', verdict: 'unknown' })
    await eventually(listLedger).toEqual(['charge', 'reversal'])
    await stack.restart()
    await read(data.poll_endpoint)
    expect(await listLedger()).toEqual(['charge', 'reversal'])
    expect(await customer.info()).toMatchObject({ credits_usd: 100, calls_this_month: 0 })
    expect((await scan()).data.analysis_id).not.toBe(data.analysis_id)
  })

  test('a failed scan of a listed page keeps its finding, and gives back the free call that it used', async () => {
    customer = await stack.createCustomer({ free_calls: 1 })
    loseAnalyses()
    const { data } = await customer.check('scan-url', { url: LISTED_PAGE })
    expect(await awaitEnd(data.poll_endpoint)).toMatchObject({ status: 'failed', verdict: 'suspicious' })
    await eventually(listLedger).toEqual(['charge', 'reversal'])
    expect(await customer.info()).toMatchObject({ credits_usd: 100, free_calls_left: 1 })
  })

  test('a scan that no engine judged is reversed too', async () => {
    const attributes = { status: 'completed', stats: { malicious: 0, timeout: 70 } }
    stack.simulator.serve('www.virustotal.com/api/v3/analyses/', () => Response.json({ data: { attributes } }))
    const { data } = await customer.check('scan-url', { url: 'https://example.org/' })
    expect(await awaitEnd(data.poll_endpoint)).toMatchObject({ status: 'completed', verdict: 'unknown' })
    await eventually(listLedger).toEqual(['charge', 'reversal'])
  })

  test('a scan that the scanner does not accept is free, and keeps its finding', async () => {
    stack.simulator.fail('virustotal', '500')
    expect((await customer.check('scan-url', { url: 'https://example.org/' })).status).toBe(502)
    const { data } = await customer.check('scan-url', { url: cast.badUrl })
    expect(data).toMatchObject({
      status: 'failed',
      analysis_id: null,
      immediate_signal: 'flagged',
      degraded: true,
      outcome: 'flagged',
    })
    expect((await customer.info()).credits_usd).toBe(100)
  })

  test.each([`scan_${'0'.repeat(40)}`, 'nonsense'])('the result of %s is a 404', async (id) => {
    expect((await stack.post(`/v1/result/${id}`)).status).toBe(404)
  })
})

describe('scan-file', () => {
  test('an unknown file is uploaded once, and then found by its hash', async () => {
    for (const _ of [1, 2]) {
      const { data } = await scanServedFile(() => new Response(MALWARE_MARK))
      expect(data).toMatchObject({ status: 'pending', filename: 'a file.bin', sha256: sha256Hex(MALWARE_MARK) })
      expect((await awaitEnd(data.poll_endpoint)).verdict).toBe('malicious')
    }
    expect(listUploads()).toHaveLength(1)
  })

  test.each(['a"\r\nb', 'a\\', 'счёт.pdf'])('the filename %j stays text', async (filename) => {
    const file_url = `https://downloads.example.org/${encodeURIComponent(filename)}`
    expect((await customer.check('scan-file', { file_url, filename })).data).toMatchObject({
      status: 'pending',
      filename,
    })
    expect(listUploads()).toHaveLength(1)
  })

  test('a file whose hash is in the corpus is flagged at once', async () => {
    expect((await scanServedFile(() => new Response(LISTED_FILE))).data.immediate_signal).toBe('flagged')
  })

  test('a file is not uploaded when the lookup of its hash fails', async () => {
    stack.simulator.fail('virustotal', '500', { times: 1 })
    expect((await scanServedFile(() => new Response('private'))).status).toBe(502)
    expect(listUploads()).toEqual([])
  })

  test.each([
    [404, 'gone', 400],
    [200, '', 400],
    [503, 'later', 502],
  ])('a download with status %i and body %j is a %i', async (status, body, expected) => {
    expect((await scanServedFile(() => new Response(body, { status }))).status).toBe(expected)
    expect(listRequests().map(({ url }) => url.host)).toEqual(['host.example'])
  })

  test('an endless download is stopped while it is read', async () => {
    const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 20)) })
    const { status, body } = await scanServedFile(() => new Response(endless))
    expect([status, body.error]).toEqual([400, 'file_url leads to a file larger than the limit of 32 MB.'])
    expect(await customer.charges()).toEqual([])
  })
})

// Each of these spells the simulator's own address, so a request that got through would show in its log.
test.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost'])(
  'a URL that names or redirects to %s is refused, and nothing is sent there',
  async (host) => {
    const url = `http://${host}:${new URL(stack.simulator.settings.EGRESS_URL ?? '').port}/inside.example/`
    for (const name of ['scan-url', 'scan-file', 'link-check', 'scamkit-fingerprint', 'campaign-scan']) {
      expect((await customer.check(name, { url, file_url: url, urls: [url] })).status).toBe(400)
    }
    expect(listRequests()).toEqual([])

    const { status, body } = await scanServedFile(() => new Response(null, { status: 302, headers: { location: url } }))
    expect([status, body.error]).toEqual([400, expect.stringContaining('redirects to a private')])
    const start = 'https://host.example/'
    expect((await customer.check('scamkit-fingerprint', { url: start })).body.error).toContain('redirects to a private')
    const { data } = await customer.check('campaign-scan', { urls: [start], file_urls: [start] })
    const refused = { status: 'failed', detail: expect.stringContaining('redirects to a private') }
    expect(data.indicators).toMatchObject([{ results: { kit: refused } }, { results: { file: refused } }])
    const others = listRequests().filter(({ source }) => source !== 'rdap' && source !== 'webrisk')
    expect(others.map((request) => request.url.host)).toEqual(Array(4).fill('host.example'))
  },
)

test.skipIf(!hasSharedData)("VirusTotal's recorded replies are read", async () => {
  const replay = (path: string, file: string) =>
    stack.simulator.serve(
      `www.virustotal.com/api/v3/${path}`,
      () => new Response(readShared(`providers/virustotal/${file}.json`)),
    )
  replay('urls', 'url-analyse')
  replay('analyses/', 'analysis-url-completed')
  replay('files/', 'file-report')
  const url = await customer.check('scan-url', { url: 'https://example.org/' })
  expect(await awaitEnd(url.data.poll_endpoint)).toMatchObject({ verdict: 'clean', harmless: 64, total_engines: 71 })
  const file = await scanServedFile(() => new Response('any'))
  expect(await awaitEnd(file.data.poll_endpoint)).toMatchObject({
    verdict: 'malicious',
    malicious: 47,
    total_engines: 65,
  })
})
