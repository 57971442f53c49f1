import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { scamkitMatch } from '../../shared/checks/scans/scamkit-match.ts'
import { findTraces } from '../support/helpers.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'
import { drawBranding, drawLoginPage, edits, kitsByFamily, respell } from './pages.ts'

const stack = useStack()
let customer: Customer

const MIB = 2 ** 20
const families = Object.entries(kitsByFamily)
const records = families.map(([family, render]) => ({ family, html: render(drawBranding(family)) }))
const importKits = (source: string, list: object[]) =>
  stack.admin('corpus/import', { kind: 'kit', source, records: list })
const fingerprint = async (html: string, by = customer) => (await by.check('scamkit-fingerprint', { html })).data
const match = async (id: string, by = customer) => (await by.check('scamkit-match', { fingerprint_id: id })).data
function fetchPage(respond: () => Response) {
  stack.simulator.serve('site.example/', respond)
  return customer.check('scamkit-fingerprint', { url: 'https://site.example/a/login?victim=7' })
}

beforeEach(async () => {
  customer = await stack.createCustomer()
})

test('a kit goes from unknown to known by an import, and back by an erasure', async () => {
  const { html } = records[0]
  const before = await fingerprint(html)
  expect(before).toMatchObject({ verdict: 'unknown', kit_family: null, outcome: 'unknown', degraded: false })
  expect(before.consulted).toMatchObject([{ source: 'kits', status: 'not_loaded' }])
  const id = before.fingerprint_id
  expect(id).toMatch(/^kit_[0-9a-f]{64}$/)
  const variant = (await fingerprint(edits.addBanner(html))).fingerprint_id
  expect(await match(id)).toMatchObject({ matched: null, verdict: 'unknown', sightings_count: 1, degraded: true })

  expect(await importKits('lab', [{ html, family: 'Heron' }, { html: '<p>Hi', family: 'Tiny' }, { html }])).toEqual({
    imported: 1,
    rejected: [
      { index: 1, reason: 'html holds too little to tell it from other pages.' },
      { index: 2, reason: 'family is required.' },
    ],
  })
  const stored = await stack.query('CORPUS', 'SELECT * FROM kits')
  await importKits('lab', [{ html, family: 'Heron' }])
  expect(await stack.query('CORPUS', 'SELECT * FROM kits')).toEqual(stored)
  expect(await match(id)).toMatchObject({
    matched: true,
    verdict: 'known_kit',
    kit_family: 'Heron',
    sightings_count: 2,
  })
  await importKits('lab', [{ html, family: 'Egret' }])
  expect(await match(variant)).toMatchObject({ matched: true, verdict: 'likely_variant', kit_family: 'Egret' })

  await stack.admin('corpus/erase', { source: 'lab' })
  for (const one of [id, variant]) expect(await match(one)).toMatchObject({ matched: null, kit_family: null })
  expect(await stack.query('CORPUS', 'SELECT * FROM kit_keys')).toEqual([])
})

describe('with labelled kits', () => {
  beforeAll(() => importKits('lab', records))

  test.each(families)('rebrandings of %s share its id', async (family, render) => {
    const { fingerprint_id } = await fingerprint(render(drawBranding(family)))
    for (const seed of ['a', 'b', 'c', 'd', 'e', 'f']) {
      const data = await fingerprint(respell(render(drawBranding(seed)), seed))
      expect(data).toMatchObject({ fingerprint_id, verdict: 'known_kit', kit_family: family, confidence: 1 })
    }
  })

  test.each(families)('edited rebrandings of %s are variants', async (family, render) => {
    for (const [name, edit] of Object.entries(edits)) {
      const data = await fingerprint(respell(edit(render(drawBranding(name))), name))
      expect.soft(data, name).toMatchObject({ verdict: 'likely_variant', kit_family: family, outcome: 'flagged' })
      expect(data.confidence).toBeLessThan(1)
    }
  })

  test('60 unrelated login pages match nothing', async () => {
    for (let seed = 0; seed < 60; seed++) {
      const { verdict, evidence } = await fingerprint(drawLoginPage(`page ${seed}`))
      expect.soft(verdict, `${seed} ${JSON.stringify(evidence)}`).toBe('unknown')
    }
  })

  test.each([' ', 'plain text', '<html><body></body></html>', '<form><input><input type=password><button></form>'])(
    'the trivial page %j can be neither labelled nor matched',
    async (html) => {
      expect((await importKits('lab', [{ html, family: 'Any' }])).imported).toBe(0)
      expect(await fingerprint(html)).toMatchObject({ verdict: 'unknown', sightings_count: 0 })
    },
  )

  test("the example of scamkit-match is the demo's kit", async () => {
    expect(
      await match(scamkitMatch.example.fingerprint_id),
      (await fingerprint(records[0].html)).fingerprint_id,
    ).toMatchObject({ kit_family: 'parcel' })
  })

  test('endpoints lose their tokens, and neither they nor the page are stored', async () => {
    const branding = { ...drawBranding('secret'), brand: 'PayPal' }
    const { host, nonce, botToken } = branding
    const [bot, secret] = botToken.split(':')
    const pages = [kitsByFamily.parcel, kitsByFamily.webmail, kitsByFamily.seedPhrase].map((render) => render(branding))
    await importKits(
      'second',
      pages.map((html) => ({ html, family: 'Second' })),
    )
    const answers = await Promise.all(pages.map((html) => fingerprint(html)))
    await stack.admin('corpus/erase', { source: 'second' })
    expect(answers.map(({ signals }) => signals.exfil_endpoints)).toEqual([
      [`https://${host}/gate/collect.php`, `https://api.telegram.org/bot${bot}:[redacted]/sendMessage`],
      ['https://discord.com/api/webhooks/123456789/[redacted]'],
      [`https://${host}/in/[redacted]`],
    ])
    expect(answers[0].signals).toMatchObject({ form_action_hosts: [host], brand_marks: ['paypal'] })
    expect(await findTraces(stack, [nonce, secret, 'could not deliver'])).toEqual([])
    expect(stack.simulator.seen()).toEqual([])
  })

  test("no customer learns of another's submissions", async () => {
    const other = await stack.createCustomer()
    const ask = async (id: string) => ({ ...(await match(id, other)), fingerprint_id: '', checked_at: '' })
    const variant = edits.addField(records[0].html)
    const own = (await fetchPage(() => new Response(variant))).data
    expect(await ask(own.fingerprint_id)).toEqual(await ask(`kit_${'0'.repeat(64)}`))
    expect((await fingerprint(variant, other)).sightings_count).toBe(1)
    expect((await match(own.fingerprint_id)).sightings).toMatchObject([
      { origin: 'you', host: 'site.example', count: 1 },
    ])

    const { fingerprint_id: known } = await fingerprint(records[0].html, other)
    const before = await ask(known)
    await fingerprint(records[0].html)
    expect(await ask(known)).toEqual(before)
  })

  test.each(['kit_keys', 'kit_sightings'])('with %s unreadable, a miss is no verdict and is free', async (table) => {
    await stack.query('CORPUS', `ALTER TABLE ${table} RENAME TO hidden`)
    const page = await fingerprint(drawLoginPage('lost'))
    const lookup = await customer.check('scamkit-match', { fingerprint_id: page.fingerprint_id })
    await stack.query('CORPUS', `ALTER TABLE hidden RENAME TO ${table}`)
    expect(page).toMatchObject({ degraded: true, verdict: 'unknown', sightings_count: null })
    expect(lookup.status).toBe(500)
    expect((await customer.info()).credits_usd).toBe(100)
  })
})

describe('fetching', () => {
  test('relative targets are resolved against the page', async () => {
    const { data } = await fetchPage(() => new Response('<form action="next.php?k=1"></form>'))
    expect(data.signals.exfil_endpoints).toEqual(['https://site.example/a/next.php'])
  })

  test('an endless page is stopped while it is read', async () => {
    const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(MIB / 4)) })
    const { status, body } = await fetchPage(() => new Response(endless))
    expect([status, body.error]).toEqual([400, 'url leads to a page larger than the limit of 4 MB.'])
  })

  test.each([
    [404, 400],
    [503, 502],
  ])('a %i page is no fingerprint', async (status, expected) => {
    expect((await fetchPage(() => new Response(records[0].html, { status }))).status).toBe(expected)
    expect(await customer.charges()).toEqual([])
  })
})

test.each([
  ['scamkit-fingerprint', {}, /url or html/],
  ['scamkit-fingerprint', { html: 'a'.repeat(4 * MIB) }, /4/],
  ['scamkit-match', { fingerprint_id: 'kit_12' }, /fingerprint_id must be kit_/],
])('bad input to %s is a 400', async (name, request, error) => {
  const { status, body } = await customer.check(name, request)
  expect([status, body.error]).toEqual([400, expect.stringMatching(error)])
})

const fill = (piece: string) => piece.repeat((4 * MIB - 100_000) / piece.length)

test.each(
  Object.entries({
    'nested elements': () => fill('<div>'),
    'stray end tags': () => '<div>'.repeat(9000) + fill('</b>'),
    'nested paragraphs of text': () => '<h1>'.repeat(9000) + fill('a<!---->'),
    attributes: () => `<a ${fill('a ')}>`,
    'an open comment': () => `<!--${fill('<!-')}`,
    'one long attribute': () => `<form action='/${fill('a/')}'>`,
    'a long handler': () => `<a onclick='${fill('`${')}'>`,
    punctuation: () => `<script>${fill('(')}</script>`,
    'open patterns': () => `<script>${fill('=/[')}</script>`,
    strings: () => `<script>fetch(${fill("'a.php',")})</script>`,
    'many scripts': () => fill(`<script>${'a+'.repeat(200)}</script>`),
    'ambiguous markup': () => '<select><xmp><script>',
  }),
)('4 MiB of %s is answered', async (_name, make) => {
  expect((await fingerprint(make())).fingerprint_id).toMatch(/^kit_/)
})
