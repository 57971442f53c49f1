// Indicators as they arrive: pasted in a text, wrapped by a gateway, or with a query that the listing lacks.
import { beforeAll, describe, expect, test } from 'vitest'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true })
let customer: Customer

const reference = 'https://research.example/quill'
const TARGET = 'https://quill-drop.example/a'
const safeLink = (url: string) =>
  `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&reserved=0`
const WRAPPED = safeLink(`https://urldefense.com/v3/__${TARGET}__;!!x$`)
const UNWRAPPED = { wrapped_by: ['Microsoft Safe Links', 'Proofpoint'] }
const SHORT = 'https://bit.ly/3quiet'

const list = (records: object[]) => stack.admin('corpus/import', { kind: 'indicator', source: 'own', records })
async function ask(name: string, body: object) {
  const answer = await customer.check(name, body)
  return { ...answer.data, charged: Number(answer.headers.get('X-RS-Charged-USD')) }
}

beforeAll(async () => {
  customer = await stack.createCustomer()
  const values = [
    ...['quill-drop.example', 'quill.zip', 'https://pages.example/pay', 'https://pages.example/one?id=1'],
    ...['https://bit.ly/3quill', 'https://www.google.com/amp/s/amp.example/a'],
    ...['https://drive.google.com/uc', 'https://l.facebook.com/l.php'],
  ]
  const restricted = { value: 'red.example', tlp: 'red', reference: 'https://tickets.example/1' }
  const { imported } = await list([...values.map((value) => ({ value, reference })), restricted])
  expect(imported).toBe(values.length + 1)
})

test("an import lists no file name and no vendor's host", async () => {
  const values =
    'quillhelper.dll setup.exe Win.Trojan.Quill-1001-0 accounts.google.com login.live.com crl.microsoft.com api.github.com'.split(
      ' ',
    )
  const typed = ['domain', 'url'].map((type) => ({ value: 'setup.exe', type }))
  const { imported, rejected } = await list([...values.map((value) => ({ value })), ...typed])
  expect([imported, rejected.length]).toEqual([0, 9])
})

describe('bulk-ioc', () => {
  test.each([
    [WRAPPED, { ioc_value: TARGET, matched_on: 'domain', reference, ...UNWRAPPED }],
    ['http://pages.example/pay?to=pat', { matched_on: 'url_without_query', listed_as: 'https://pages.example/pay' }],
    ['billing@mail.quill-drop.example', { matched_on: 'domain', listed_as: 'quill-drop.example' }],
    ['https://bit.ly/3quill?x=1', { matched_on: 'url_without_query', hidden_by: 'bit.ly' }],
    ['https://www.google.com/amp/s/amp.example/a', { ioc_value: 'https://amp.example/a', matched_on: 'wrapper' }],
    ['192.0.2.230', { matched_on: 'range' }],
    ['red.example', { matched_on: 'value', reference: null }],
  ])('%s is a hit', async (ioc, result) => {
    expect(await ask('bulk-ioc', { iocs: [ioc] })).toMatchObject({ outcome: 'flagged', results: [result] })
  })

  test('a listing reaches no other page, and no other query where the query chooses the page', async () => {
    const iocs = [
      ...['https://pages.example/one?id=2', 'https://pages.example/one', 'https://pages.example/pay/x?y'],
      ...['https://drive.google.com/uc?id=1', 'https://l.facebook.com/l.php?u=https://example.org/'],
    ]
    expect(await ask('bulk-ioc', { iocs })).toMatchObject({ outcome: 'clean', matched: 0 })
  })

  test('a link whose target is hidden is never clean, and alone it is free', async () => {
    const hidden = { matched: null, hidden_by: 'bit.ly' }
    expect(await ask('bulk-ioc', { iocs: [safeLink(SHORT)] })).toMatchObject({
      outcome: 'unknown',
      charged: 0,
      results: [hidden],
    })
    expect(await ask('bulk-ioc', { iocs: ['example.org', SHORT] })).toMatchObject({ outcome: 'unknown', charged: 0.5 })
  })

  test('a bad item keeps its place, is not repeated, and spoils a list only where most are bad', async () => {
    const card = '4'.padEnd(16, '1')
    const answer = await ask('bulk-ioc', { iocs: [card, 'example.org', null, 'quill-drop.example'] })
    expect(answer.results).toMatchObject([
      { ioc_value: '', matched: null, error: expect.stringContaining('iocs[0] is not') },
      { matched: false },
      { matched: null, error: expect.stringContaining('iocs[2]') },
      { matched: true },
    ])
    expect(JSON.stringify(answer)).not.toContain(card)
    expect((await ask('bulk-ioc', { iocs: ['example.org', 'example.net', 'x'] })).outcome).toBe('clean')
    expect(await ask('bulk-ioc', { iocs: ['example.org', 'x', 'y'] })).toMatchObject({
      outcome: 'unknown',
      degraded: true,
    })
  })

  test('a text gives each indicator once, names what it skipped, and repeats no password', async () => {
    const password = ['summer', 'love'].join('.')
    const text = `NOTES:\n- Opens ${WRAPPED}, then hxxps://pages[.]example/pay.\n- Drops setup.exe, quill.zip and other.zip
      - Again: ${TARGET}\n- pat@example.org:${password} https://pat:${password}@example.org/?password=${password}`
    const answer = await ask('bulk-ioc', { text })
    expect(answer.results.map((one: any) => [one.line, one.ioc_value, one.matched])).toEqual([
      [2, TARGET, true],
      [2, 'https://pages.example/pay', true],
      [3, 'quill.zip', true],
      [5, 'pat@example.org', expect.toBeOneOf([false, null])],
      [5, 'https://example.org/?password=redacted', false],
    ])
    expect(answer.skipped).toMatchObject([
      { text: 'setup.exe', line: 3, reason: 'file_name' },
      { text: 'other.zip', line: 3, reason: 'ambiguous' },
    ])
    expect(JSON.stringify(answer)).not.toContain(password)
  })

  test('a text is not clean if indicators past the limit, or an attachment, went unread', async () => {
    const addresses = (count: number) =>
      Array.from({ length: count }, (_, n) => `2001:db8:${n + 1}:1:2:3:4:5`).join('\n')
    expect(await ask('bulk-ioc', { text: addresses(500) })).toMatchObject({ outcome: 'clean', queried: 500 })
    expect(await ask('bulk-ioc', { text: addresses(501) })).toMatchObject({
      outcome: 'unknown',
      queried: 500,
      skipped: [{ line: 501, reason: 'over_limit' }],
    })
    const text =
      'Subject: example.org\nContent-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\nJVBERg=='
    expect(await ask('bulk-ioc', { text })).toMatchObject({
      outcome: 'unknown',
      skipped: [{ text: 'a.pdf', reason: 'attachment' }],
    })
  })
})

describe('the checks of a link', () => {
  test('link-check judges the target, metered and open', async () => {
    const report = { target: TARGET, level: 'high', matched_on: 'domain', reference, ...UNWRAPPED }
    expect(await ask('link-check', { url: WRAPPED })).toMatchObject(report)
    expect((await stack.post('/v1/link-check', { url: WRAPPED })).data).toMatchObject(report)
    expect(await ask('link-check', { url: SHORT })).toMatchObject({
      level: 'unknown',
      hidden_by: 'bit.ly',
      signals: { ioc_corpus: null, safe_browsing: null, domain_age_days: null },
    })
  })

  test('a wrapper takes no private address past the guard', async () => {
    expect((await customer.check('link-check', { url: safeLink('http://wiki.internal/') })).status).toBe(400)
  })

  test('scan-url scans the target, and a short link is never clean', async () => {
    expect(await ask('scan-url', { url: WRAPPED })).toMatchObject({
      target: TARGET,
      immediate_signal: 'flagged',
      ...UNWRAPPED,
    })
    expect(JSON.stringify(stack.simulator.seen('virustotal'))).not.toContain('safelinks')
    const { poll_endpoint } = await ask('scan-url', { url: SHORT })
    await expect
      .poll(async () => (await stack.post(poll_endpoint)).data, { timeout: 60_000, interval: 250 })
      .toMatchObject({ status: 'completed', verdict: 'unknown', hidden_by: 'bit.ly', malicious: 0 })
  })

  test('scan-file downloads the target', async () => {
    stack.simulator.serve('quill-drop.example/a', () => new Response('content'))
    expect(await ask('scan-file', { file_url: WRAPPED })).toMatchObject({
      target: TARGET,
      size_bytes: 7,
      filename: 'a',
    })
  })

  test('campaign-scan reads links and addresses in the same way', async () => {
    for (const page of ['quill-drop.example/a', 'bit.ly/3quiet'])
      stack.simulator.serve(page, () => new Response('<p>Hello'))
    const { indicators } = await ask('campaign-scan', { urls: [WRAPPED, SHORT], emails: ['pat@quill-drop.example'] })
    expect(indicators).toMatchObject([
      { risk: 'HIGH', degraded: false, results: { link: { target: TARGET } } },
      { risk: 'UNKNOWN', degraded: false },
      { risk: 'HIGH', results: { corpus: { matched_on: 'domain', reference } } },
    ])
  })

  test('a wrapped link registers its target as an asset', async () => {
    const answer = await ask('asset-intel', { action: 'register', assets: [WRAPPED] })
    expect(answer).toMatchObject({ registered: ['quill-drop.example'], matches: [{ reference }] })
    expect((await customer.check('asset-intel', { action: 'register', assets: [SHORT] })).body.error).toContain(
      'hides its target',
    )
  })
})

test.each([
  ['malware', (n: number) => ({ value: `https://wren-${n}.example/`, malware: 'PagedWren' })],
  ['host', (n: number) => ({ value: `https://paged.example/${n}` })],
])('a pivot on the %s is paged, and an import between pages loses and repeats nothing', async (on, toRecord) => {
  const [subject, ...others] = Array.from({ length: 121 }, (_, n) => toRecord(n))
  await list([subject, ...others])
  const ioc = safeLink(subject.value)
  const pages = [await ask('ioc-pivot', { ioc })]
  await list([toRecord(999)])
  while (pages.at(-1).next_cursor) pages.push(await ask('ioc-pivot', { ioc, cursor: pages.at(-1).next_cursor }))
  expect(pages.map((page) => [page.pivot_on, page.related_count, page.related_total, page.truncated])).toEqual([
    [on, 50, 120, true],
    [on, 50, 121, true],
    [on, 20, 121, false],
  ])
  const related = pages.flatMap((page) => page.related.map((one: any) => one.ioc_value))
  expect(related.sort()).toEqual(others.map(({ value }) => value).sort())
})
