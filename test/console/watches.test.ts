import { readFile } from 'node:fs/promises'
import { parse } from 'csv-parse/sync'
import type { Page } from 'playwright-core'
import { describe, expect, type TestContext, test } from 'vitest'
import { watchableChecks } from '../../shared/watches/watchable.ts'
import { cast } from '../../simulator/cast.ts'
import { eventually } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import { useStack } from '../support/use-stack.ts'
import { createWatch, listPaid, makeStaff, serveBreaches } from '../watches/support.ts'
import { PHONE, useConsole } from './use-console.ts'

const stack = useStack({ seed: true })
const openConsole = useConsole(stack)
const has = (text: string) => expect.stringContaining(text)
const MARKUP = '<img src=x onerror=alert(1)>'

async function open(context: TestContext, account = {}, options = {}) {
  const customer = await stack.createCustomer(account)
  const ui = await openConsole(context, options)
  await ui.signIn(customer.key)
  const { page } = ui
  return {
    ...ui,
    customer,
    visit: (hash: string) => page.goto(`${stack.url}/#${hash}`),
    text: (selector = 'main') => eventually(() => page.locator(selector).innerText()),
    tick: (name: string | RegExp) => page.getByRole('checkbox', { name }).click(),
    listWatches: async (): Promise<any[]> => (await customer.post('/v1/watches/list')).data.watches,
  }
}

/** The next such request reaches the service, and its reply is lost. */
function loseReply(page: Page, path: string) {
  const lose: Parameters<Page['route']>[1] = (route) => route.fetch().then(() => route.abort())
  return page.route(`**${path}`, lose, { times: 1 })
}

test('the list of checks says which can be watched, and on what', async () => {
  const { checks } = (await stack.post('/v1/checks')).data
  const kinds = Object.fromEntries(checks.map((check: any) => [check.name, check.watch_subject]))
  expect(kinds).toMatchObject({ breach: 'email', 'sim-swap': 'phone', domain: 'domain', 'bulk-ioc': null })
  expect(Object.values(kinds).filter(Boolean)).toHaveLength(watchableChecks.length)
})

describe('a new watch', () => {
  test('a pasted list is priced first, and makes one watch despite a double click and a lost reply', async (context) => {
    const { page, go, press, field, tick, text, rows, customer, listWatches } = await open(context)
    const [one = '', two = ''] = makeStaff(2)
    serveBreaches(stack, { [one]: ['Old'] })
    await go('Watches')
    await press('New watch')
    await field('List').fill(`# staff\n${one}\n\nnot an address\n${two}\n${one.toUpperCase()}`)
    await text().toContain('infostealer')
    expect(await page.locator('main').innerText()).not.toMatch(/sim-swap|cert-expiry|identity-graph|Keywords/)
    await tick(/^breach/)
    await field('Label').fill(MARKUP)
    await press('See the price')
    await text('.quote').toMatch(/Subjects\s+2\s+One run\s+\$0\.20.*under a minute.*\$1\.00.*1 repeat/s)
    await rows('Lines left out').toEqual([has('4 The email must contain @')])
    await field('Monthly limit in US dollars').fill('5')
    await eventually(() => page.locator('.quote').count()).toBe(0)
    await press('See the price')
    await page.locator('.quote').waitFor()
    expect(await listWatches()).toEqual([])

    await loseReply(page, '/v1/watches/create')
    await press('Start for up to $0.20')
    await text('.failure').toContain('cannot make a second watch')
    await page.getByRole('button', { name: 'Start for up to $0.20' }).dblclick()
    await text().toMatch(/2 of 2 checks done.*1 flagged, 1 clean.*Nobody is told/s)
    await rows('Results').toEqual([has(`${one} breach Flagged`), has(`${two} breach Clean`)])
    await text('h1:visible').toBe(MARKUP)
    expect(await listWatches()).toMatchObject([{ every: 'week', monthly_limit_usd: 5, spent_usd: 0.2 }])
    expect(await listPaid(customer)).toHaveLength(2)
    await go('Watches')
    await rows('Watches').toEqual([has(MARKUP)])
    expect(await page.locator('main img').count()).toBe(0)
  })

  test('an export asks for its column, and sends nothing but subjects and references', async (context) => {
    const { page, visit, press, field, tick, text, rows } = await open(context)
    const [work = '', home = ''] = makeStaff(2)
    const sent: string[] = []
    page.on('request', (request) => sent.push(request.postData() ?? ''))
    const upload = (buffer: Buffer) =>
      field('Or a file').setInputFiles({ name: 'staff.csv', mimeType: 'text/csv', buffer })
    await visit('watches/new')
    await upload(Buffer.from('PK\x03\x04\0\0'))
    await text().toContain('Save a workbook as CSV')
    await press('Use another list')
    const csv = `\ufeffName;Work email;Home email;Password\r\nZoë ${MARKUP};${work};${home};open-sesame\r\nNobody;;;x\r\n`
    await upload(Buffer.from(csv, 'utf16le'))
    await tick(/^breach/)
    await press('See the price')
    await text('.failure').toBe('Tick the column of email addresses to watch.')
    await tick('Work email')
    await field('Reference column').selectOption('Name')
    await press('See the price')
    await rows('Lines left out').toEqual(['3 The row has no Work email.'])
    expect(await page.content()).not.toContain('open-sesame')
    await press('Start for up to $0.10')
    await rows('Results').toEqual([has(`${work} Zoë ${MARKUP} breach Clean`)])
    expect(sent.join()).not.toMatch(new RegExp(`open-sesame|${home}`))
  })

  test('domains take keywords, and a wrong one is named as the form names it', async (context) => {
    const { visit, press, field, tick, text, listWatches } = await open(context, { credits_usd: 0 })
    await visit('watches/new')
    await field('List').fill(cast.cleanDomain)
    await tick(/^domain/)
    await field('Keywords').fill('heron, x')
    await field('Your own domains').fill('example.net')
    await press('See the price')
    await text('.failure').toMatch(/^Keywords: "x" must be 3 to 63/)
    await field('Keywords').fill('heron')
    await press('See the price')
    await text('.quote').toContain('Your balance is $0.00')
    await press(/^Start/)
    await text().toMatch(/Paused\. Your credit has run out/)
    expect(await listWatches()).toMatchObject([{ keywords: ['heron'], allow: ['example.net'] }])
  })

  test('more than 5,000 subjects are priced and started whole, also after a failure half way', async (context) => {
    const { page, visit, press, field, tick, text, listWatches } = await open(context)
    const staff = makeStaff(5002)
    const buffer = Buffer.from([...staff, staff[0], cast.cleanDomain].join('\n'))
    await visit('watches/new')
    await field('Or a file').setInputFiles({ name: 'all.txt', mimeType: 'text/plain', buffer })
    await tick(/^breach/)
    await tick(/^domain/)
    await field('Monthly limit in US dollars').fill('0')
    await press('See the price')
    await text('.quote').toMatch(/5,003\s+One run\s+\$500\.50.*limit of \$0\.00 does not cover/s)
    await text('.quote').not.toContain('nothing to check')
    await page.route('**/v1/watches/update', (route) => route.abort(), { times: 1 })
    await press(/^Start/)
    await text('.failure').toContain('5,000 of the 5,003 subjects')
    await press(/^Start/)
    await text().toContain('0 of 5,003 checks done')
    expect(await listWatches()).toMatchObject([{ subject_count: 5003, spent_usd: 0 }])
  })
})

describe('a watch', () => {
  test('says why it paused, and an edit sends only what changed', async (context) => {
    const { page, visit, press, field, tick, text, rows, customer } = await open(context)
    const watch = await createWatch(customer, { subjects: makeStaff(3), monthly_limit_usd: 0.1 })
    await visit(`watches/${watch.id}`)
    await text().toMatch(/Paused\..*\$0\.10 of \$0\.10.*1 clean, 2 waiting/s)
    await rows('Results').toEqual([has('Clean'), has('Waiting'), has('Waiting')])

    await press('Edit')
    await tick(/^infostealer/)
    await text('dialog').toContain('run at once, for up to $1.50')
    await tick(/^infostealer/)
    await watch.update({ label: 'From another tab' })
    await field('Monthly limit in US dollars').fill('')
    const request = page.waitForRequest('**/v1/watches/update')
    await press('Save')
    expect((await request).postDataJSON()).toEqual({ watch_id: watch.id, monthly_limit_usd: null })
    await text().toMatch(/From another tab.*3 of 3 checks done/s)
    await rows('Results').toEqual(Array(3).fill(has('Clean')))
  })

  test('is paused, resumed, run once more, added to and deleted', async (context) => {
    const { page, visit, press, field, text, rows, customer, listWatches } = await open(context)
    const [first = '', second = ''] = makeStaff(2)
    const watch = await createWatch(customer, { subjects: [first] })
    await watch.idle()
    await visit(`watches/${watch.id}`)
    await press('Pause')
    await press('Pause watch')
    await text().toContain('until you resume it')
    await press('Resume')
    await press('Resume watch')

    await press('Run now')
    await loseReply(page, '/v1/watches/run')
    await press('Run for up to $0.10')
    await watch.until({ runs: 2 })
    await text('.failure').toContain('Nothing answers')
    await press('Run for up to $0.10')
    await text('dialog').toContain('not started again')
    await press('Done')
    expect(await watch.get()).toMatchObject({ runs: 2, state: 'idle', spent_usd: 0.2 })

    await press('Add subjects')
    await field('List').fill(second)
    await press('See the price')
    await press('Add for up to $0.10')
    await rows('Results').toEqual([has(first), has(`${second} breach Clean`)])
    await page.getByRole('row', { name: first }).getByRole('button').click()
    await press('Remove subject')
    await rows('Results').toEqual([has(second)])

    await press('Delete')
    expect(await listWatches()).toHaveLength(1)
    await press('Delete watch')
    await text().toContain('You have no watch yet')
    await visit(`watches/${watch.id}`)
    await text().toContain('This watch was deleted')
  })

  test('without a verdict, neither it nor the empty inbox reads as clean', async (context) => {
    const { go, visit, field, text, rows, customer } = await open(context)
    await go('Findings')
    await text().toContain('nothing has been checked')
    const subjects = [...makeStaff(51), cast.silentPhone]
    const watch = await createWatch(customer, { subjects, checks: ['breach', 'sim-swap'], every: 'once' })
    await visit(`watches/${watch.id}`)
    await text().toMatch(/51 clean, 1 without a verdict\s+No verdict does not mean clean/)
    await rows('Results').toHaveLength(50)
    await field('Outcome').selectOption('No verdict')
    await rows('Results').toEqual([has(`${cast.silentPhone} sim-swap No verdict`)])
    await go('Findings')
    await text().toMatch(/1 check has no verdict.*That does not mean clean/s)
  })
})

describe('the inbox', () => {
  test('filters and pages on the server, marks one or many, and exports all that match', async (context) => {
    const { page, go, press, field, tick, text, rows, customer } = await open(context)
    const [busy = '', other = ''] = makeStaff(2)
    serveBreaches(stack, { [busy]: Array.from({ length: 52 }, (_, at) => `Site${at} 2012`), [other]: ['<b>Bold</b>'] })
    const ref = '=HYPERLINK("x","Zoë")'
    const big = await createWatch(customer, { subjects: [{ value: busy, ref }], label: 'Big' })
    const small = await createWatch(customer, { subjects: [{ value: other, ref: MARKUP }], label: 'Small' })
    await Promise.all([big.idle(), small.idle()])
    const count = async (status: string) => (await big.findings({ status })).length
    await go('Findings')
    await rows('Findings').toHaveLength(50)
    await eventually(() => page.locator('.chart li:has(span)').getAttribute('aria-label')).toContain('53 open')
    await press('Next')
    await rows('Findings').toHaveLength(3)

    await field('Watch').selectOption('Small')
    await rows('Findings').toEqual([has(`${other} ${MARKUP}`)])
    await page.locator('.story summary').click()
    const [finding] = await small.findings()
    await text('.story').toContain(`What to do. ${finding.action}`)
    await text('.story dl >> nth=0').toContain('<b>Bold</b>')
    expect(await page.locator('main img').count()).toBe(0)
    await field('Severity').selectOption('Critical')
    await text().toContain('No finding matches this filter')
    await field('Severity').selectOption('Any')

    await field('Watch').selectOption('Big')
    await rows('Findings').toHaveLength(50)
    const download = page.waitForEvent('download')
    await press('Export CSV')
    const exported = parse(await readFile(await (await download).path()), { bom: true, columns: true })
    expect(exported).toMatchObject(Array(52).fill({ Subject: busy, Reference: `'${ref}`, Watch: 'Big' }))

    // The second click comes when the next row has moved under the pointer.
    const firstRow = await page.locator('.story').first().innerText()
    await page.getByRole('button', { name: 'Dismiss' }).first().click()
    await text('.story >> nth=0').not.toBe(firstRow)
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await tick('Select this page')
    await press('Select all that match')
    await press('Acknowledge 51')
    await text().toMatch(/Now: 0 open.*51 findings are now acknowledged/s)
    expect([await count('dismissed'), await count('acknowledged')]).toEqual([1, 51])
    await field('Status').selectOption('Dismissed')
    await press('Reopen')
    await eventually(() => count('open')).toBe(1)
  })
})

test('saving a webhook keeps its format, and can change it', async (context) => {
  const { go, press, field, text, customer } = await open(context)
  await registerReceiver(stack, customer, { format: 'slack' })
  const save = async () => {
    await press('Save')
    await press('Done')
    return (await customer.post('/v1/webhook/deliveries')).data.webhook.format
  }
  await go('Webhook')
  await text().toContain('Slack format')
  await press('Edit endpoint')
  expect(await save()).toBe('slack')
  await press('Edit endpoint')
  await field('Format').selectOption('standard')
  expect(await save()).toBe('standard')
})

test.for([
  ['a phone', PHONE],
  ['a laptop', { viewport: { width: 1280, height: 800 } }],
] as const)('on %s, the pages fit the screen', async ([, screen], context) => {
  const { page, visit, press, field, tick, customer } = await open(context, {}, screen)
  const long = 'W'.repeat(150)
  const watch = await createWatch(customer, {
    subjects: [{ value: cast.exposedEmail, ref: long }, cast.exposedDomain],
    checks: ['breach', 'session-risk', 'ransomware-risk'],
    label: long,
  })
  await watch.idle()
  const expectToFit = async (selector: string) => {
    await page.locator(selector).first().waitFor()
    await page.evaluate(`for (const one of document.querySelectorAll('details')) one.open = true`)
    const wide = await page.evaluate(
      `[...document.querySelectorAll('html, main, .card, .table')].filter((one) => one.scrollWidth > Math.min(one.clientWidth, ${screen.viewport.width}) + 1).map((one) => one.className || one.tagName)`,
    )
    expect.soft(wide, page.url()).toEqual([])
    expect.soft(await page.locator('main').innerText()).not.toMatch(/\[object|undefined|NaN/)
  }
  for (const hash of ['watches', `watches/${watch.id}`, 'findings']) {
    await visit(hash)
    await expectToFit(`table[aria-label=${hash.includes('/') ? 'Results' : hash} i]`)
  }
  await visit('watches/new')
  await field('List').fill(`${long},Email\nPat,${cast.exposedEmail}\nSam,nobody`)
  await tick(/^breach/)
  await press('See the price')
  await expectToFit('.quote table')
})
