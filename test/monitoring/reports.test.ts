import { expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { useBrowser } from '../support/browser.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const openPage = useBrowser()

async function share(summary: unknown, more: object = {}) {
  const customer = await stack.createCustomer({ plan: 'intel_499' })
  const answer = await customer.post('/v1/report/share', { report_type: 'infostealer', summary, ...more })
  return { customer, answer, url: answer.data?.share_url as string, id: answer.data?.report_id as string }
}

const readText = async (url: string) =>
  (await (await fetch(url)).text()).replace(/<style>.*<\/style>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ')

test('sharing needs a subscription and a summary', async () => {
  const personal = await stack.createCustomer()
  expect((await personal.post('/v1/report/share', { report_type: 'breach', summary: {} })).status).toBe(403)
  for (const summary of [undefined, 'text', [1]]) {
    expect((await share(summary)).answer).toMatchObject({
      status: 400,
      body: { error: expect.stringMatching(/^summary /) },
    })
  }
})

test("a check's result becomes a public page that is not indexed, cached or readable at rest", async () => {
  const { body } = await (await stack.createCustomer()).check('infostealer', { email: cast.exposedEmail })
  const { url, id } = await share(body, { title: 'Laptop of Pat' })

  expect(url).toMatch(new RegExp(`^${stack.url}/v1/r/[0-9a-f]{32}$`))
  expect(Object.fromEntries((await fetch(url)).headers)).toMatchObject({
    'content-security-policy': expect.stringMatching(/^default-src 'none'; style-src 'sha256-/),
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-robots-tag': 'noindex, nofollow',
  })
  const text = await readText(url)
  for (const part of ['Laptop of Pat', 'A customer supplied', 'Found Yes', 'DESKTOP-EXAMPLE'])
    expect(text).toContain(part)
  expect(text).not.toContain('No verdict')

  const stored = JSON.stringify([await stack.query('ACCOUNTS', 'SELECT * FROM reports'), stack.logs])
  expect([id, cast.exposedEmail, 'Laptop'].filter((one) => stored.includes(one))).toEqual([])
})

test('a degraded result is no verdict, and keeps its findings', async () => {
  const summary = { degraded: true, found: false, risk_level: 'CLEAN', breach_count: 0, breaches: [], score: null }
  const text = await readText((await share(summary)).url)
  for (const label of ['Found', 'Risk level', 'Breach count', 'Breaches']) expect(text).toContain(`${label} No verdict`)
  expect(text).toContain('This result is degraded')
  expect(text).toContain('Score Not determined')

  expect(await readText((await share({ degraded: false, outcome: 'unknown' })).url)).toContain('Outcome No verdict')

  const results = [
    { address: 'one', risk_level: 'LOW', degraded: true },
    { address: 'two', risk_level: 'LOW', degraded: false },
    { address: 'three', risk_level: 'HIGH', degraded: true },
  ]
  expect(await readText((await share({ results })).url)).toMatch(/some items.*one No verdict.*two LOW.*three HIGH/)
})

test('only its own account lists and revokes a report, also after its plan has ended', async () => {
  const [{ customer, url, id }, other] = [await share({ found: true }), await share({})]
  const list = async (asker = customer) => (await asker.post('/v1/report/list')).data.reports
  expect(await list(other.customer)).toMatchObject([{ report_id: other.id }])
  expect((await other.customer.post('/v1/report/revoke', { report_id: id })).status).toBe(404)
  expect((await fetch(url)).status).toBe(200)

  await stack.admin('accounts/update', { customer_id: customer.id, plan: 'personal' })
  expect((await customer.post('/v1/report/revoke', { report_id: id })).data).toEqual({ report_id: id, revoked: true })
  expect((await fetch(url)).status).toBe(404)
  expect(await list()).toEqual([])

  await stack.admin('accounts/update', { customer_id: other.customer.id, active: false })
  const gone = await fetch(other.url, { headers: { accept: 'text/html' } })
  expect([gone.status, await gone.text()]).toEqual([404, expect.stringContaining('<h1>No such report')])
})

test('in a browser, markup stays text and the style passes the content policy', async (context) => {
  const markup = `</title></style>"'><script>document.title=1</script><img src=/x onerror=alert(1)><a href=/y>&amp;`
  const summary = { [markup]: markup, risk_level: markup, list: [markup], rows: [{ [markup]: markup }] }
  const { url } = await share(summary, { title: markup, report_type: markup })
  const page = await openPage(context)
  const complaints: string[] = []
  page.on('console', (message) => complaints.push(message.text()))
  await page.goto(url)

  expect(await page.title()).toBe(`${markup} · Redshank`)
  expect(await page.locator('script, img, a').count()).toBe(0)
  expect((await page.locator('main').innerText()).split(markup)).toHaveLength(9)
  expect(await page.evaluate('getComputedStyle(document.querySelector("main")).borderTopWidth')).toBe('4px')
  expect(complaints).toEqual([])
})
