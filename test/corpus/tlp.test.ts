import { beforeAll, expect, test } from 'vitest'
import { useStack } from '../support/use-stack.ts'
import { type Subscriber, subscribe } from './feed-client.ts'

const stack = useStack()
let siem: Subscriber

const add = (source: string, records: object[], options = {}) =>
  stack.admin('corpus/import', { kind: 'indicator', source, records, ...options })

const SECRETS = /informant|Nightjar|Shrike|case-77/
const secret = { malware: 'Nightjar', threat_actor: 'Shrike', reference: 'case-77' }

/** All that a new subscriber can read. */
async function readFeeds(): Promise<string> {
  const replies = await Promise.all([
    siem.getObjects(),
    siem.search({ deleted: [0, 1] }),
    siem.searchEvents({ deleted: [0, 1] }),
    siem.getList('domains.txt'),
  ])
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200])
  return JSON.stringify(replies.map(({ body }) => body))
}

beforeAll(async () => {
  siem = await subscribe(stack)
})

test('the strictest marking wins, and only CLEAR and GREEN are served, with their marking', async () => {
  const poll = await siem.follow()
  const records = [
    { value: 'white.example', tlp: '' },
    { value: 'green.example', tlp: 'TLP:GREEN' },
    { value: 'held-1.example', tlp: 'tlp:amber+strict' },
    { value: 'held-2.example', tlp: 'Red' },
    { value: 'held-2.example', tlp: 'clear' },
    { value: 'held-3.example', tlp: 'purple' },
  ]
  expect(await add('mixed', records, { tlp: 'TLP:WHITE' })).toEqual({
    imported: 5,
    unpublished: 3,
    rejected: [{ index: 5, reason: expect.stringContaining('tlp must be one of clear') }],
  })
  expect((await add('more', [{ value: 'held-4.example', tlp: 'clear' }], { tlp: 'amber' })).unpublished).toBe(1)
  expect((await add('mixed', [{ value: 'held-1.example' }])).unpublished).toBe(1)

  expect((await poll()).map(({ name, object_marking_refs }) => [name, object_marking_refs])).toEqual([
    ['white.example', ['marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9']],
    ['green.example', ['marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da']],
  ])
  const { body } = await siem.search({ tags: 'tlp:green' })
  expect(body.response.Attribute.map(({ value }) => value)).toEqual(['green.example'])
  expect(await readFeeds()).not.toContain('held-')

  await add('unmarked', [{ value: 'white.example' }, { value: 'green.example' }])
  expect((await poll()).map(({ object_marking_refs }) => object_marking_refs?.length)).toEqual([undefined, 1])
})

test('what turns RED is revoked without its value, or loses that source where another lists it', async () => {
  const records = ['alone.example', 'both.example', 'ended.example'].map((value) => ({ value, ...secret }))
  const poll = await siem.follow()
  await add('public', [{ value: 'both.example', confidence: 40 }])
  await add('informant', records)
  await add('informant', [{ value: 'ended.example', expires_at: '2020-01-01' }])
  const ids = new Map((await poll()).map(({ id, name }) => [id, name]))

  await add('informant', records, { tlp: 'red' })
  const changes = await poll()
  expect(changes.map(({ id, revoked }) => [ids.get(id), revoked]).sort()).toEqual([
    ['alone.example', true],
    ['both.example', undefined],
    ['ended.example', true],
  ])
  expect(changes.at(-1)).toMatchObject({ description: 'Listed by public.', confidence: 40 })
  expect(await readFeeds()).not.toMatch(SECRETS)
  expect(await readFeeds()).not.toMatch(/alone|ended\.example/)

  await add('informant', records, { tlp: 'red' })
  expect(await poll()).toEqual([])
})

test('checks flag a restricted indicator, and name neither its source nor its neighbours', async () => {
  const hidden = ['198.51.100.64/27', 'https://open.example/hidden', 'hidden-open.example']
  await add(
    'informant',
    hidden.map((value) => ({ value, ...secret })),
    { tlp: 'red' },
  )
  await add('informant', [{ value: 'hidden-wren.example', malware: 'Wren' }], { tlp: 'amber' })
  await add('public', [{ value: 'https://open.example/a' }, { value: 'wren.example', malware: 'Wren' }])
  const customer = await stack.createCustomer()
  const ask = async (name: string, input: object) => {
    const { status, body } = await customer.check(name, input)
    expect(status).toBe(200)
    expect(JSON.stringify(body)).not.toMatch(SECRETS)
    expect(JSON.stringify(body)).not.toMatch(/hidden|\.64\/27/)
    return body.data
  }

  expect((await ask('bulk-ioc', { iocs: ['198.51.100.70', 'both.example'] })).results).toMatchObject([
    { matched: true, source: 'restricted', malware: null },
    { matched: true, source: 'public' },
  ])
  for (const ioc of ['198.51.100.70', 'https://open.example/a', 'wren.example']) {
    expect(await ask('ioc-pivot', { ioc })).toMatchObject({ matched: true, related: [], related_total: 0 })
  }
  await customer.post('/v1/metered/asset-intel', { action: 'register', assets: ['open.example'] })
  const { matches } = await ask('asset-intel', { action: 'sweep' })
  expect(matches.map(({ ioc_value }) => ioc_value).sort()).toEqual(['https://open.example/a', 'restricted'])
})
