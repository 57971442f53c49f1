// The requests that each connector makes on its default settings, and what it needs of the replies.
import { beforeAll, expect, test } from 'vitest'
import { searchEvents } from '../../workers/intel/misp/event-search.ts'
import { parseSearch } from '../../workers/intel/misp/search-request.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'
import { type Subscriber, subscribe } from './feed-client.ts'

const stack = useStack()
let siem: Subscriber

const UUID_V4 = /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/
const few = ['198.51.100.64/27', '198.51.100.70', 'https://bad.example/a;b.json', '2001:db8:1::/48']
const makeNames = (prefix: string, length: number) => Array.from({ length }, (_, n) => `${prefix}-${n}.example`)
const many = makeNames('many', 3200)

const add = (source: string, values: string[], more = {}) =>
  stack.admin('corpus/import', { kind: 'indicator', source, records: values.map((value) => ({ value, ...more })) })

const findEvents = async (filters: object) => (await siem.searchEvents(filters)).body.response.map(({ Event }) => Event)
const findAttributes = async (filters: object) => (await siem.search(filters)).body.response.Attribute
const listValues = (events: any[]) => events.flatMap((event) => event.Attribute.map(({ value }) => value))

/** Raises the page until one is empty, as all the pollers do. */
async function poll(find: typeof findEvents, filters: object, afterPage = async (_page: number): Promise<any> => {}) {
  const all: any[] = []
  for (let page = 1; ; page++) {
    const found = await find({ returnFormat: 'json', ...filters, page })
    if (found.length === 0) return all
    all.push(...found)
    await afterPage(page)
  }
}

beforeAll(async () => {
  siem = await subscribe(stack)
  await add('few', few, { tlp: 'green' })
  await add('many', many.slice(0, 700))
  await add('many', many.slice(700))
})

test('misp2sentinel gets each indicator once, in events of at most 500 that keep their UUIDs', async () => {
  const request = {
    published: 1,
    tags: ['workflow:state="complete"'],
    enforceWarninglist: 1,
    includeEventTags: 1,
    publish_timestamp: '14d',
    metadata: 0,
    excludeDecayed: 0,
    limit: 100,
  }
  const events = await poll(findEvents, request)
  expect(listValues(events)).toEqual([...few, ...many])
  expect(events.map(({ attribute_count }) => attribute_count).join()).toBe('4,500,500,500,500,500,500,200')
  expect(events[0]).toMatchObject({
    uuid: expect.stringMatching(UUID_V4),
    info: `few indicators of ${events[0].date}`,
    threat_level_id: '4',
    analysis: '2',
    distribution: '0',
    Orgc: { name: 'Redshank', uuid: expect.stringMatching(UUID_V4) },
    Object: [],
    Tag: [{ local: false }, { name: 'tlp:green', local: false }],
  })
  expect(events[0].Attribute[0]).toMatchObject({ uuid: expect.stringMatching(UUID_V4), to_ids: true, comment: '' })
  expect(events[0].Attribute[0].Tag[0].local).toBe(false)
  expect(await findEvents({ uuid: events[2].uuid })).toEqual([events[2]])
  await add('few', few, { tlp: 'green' })
  expect(await poll(findEvents, request)).toEqual(events)
})

test('misp42 reads attributes by age, by date and by event', async () => {
  const flags = { withAttachments: false, deleted: false, includeSightings: true, enforceWarninglist: true }
  const request = { ...flags, includeEventUuid: true, includeEventTags: true, excludeDecayed: false, limit: 1000 }
  const attributes = await poll(findAttributes, { ...request, last: '7d' })
  expect(attributes.map(({ value }) => value)).toEqual([...few, ...many])
  const [{ id, uuid, info, date }] = await findEvents({ limit: 1 })
  expect(attributes[0]).toMatchObject({ event_id: id, Event: { id, uuid, info } })
  expect(await poll(findAttributes, { ...request, eventid: { OR: [id, '999'] } })).toEqual(attributes.slice(0, 4))
  expect(await findAttributes({ ...request, date: [date, date], limit: 4 })).toEqual(attributes.slice(0, 4))
})

test.each([
  ['value:198.51.100.70', ['198.51.100.70']],
  ['value:198.51.100.71', ['198.51.100.64/27']],
  ['value:198.51.100.1', []],
  ['value:2001:db8:1::5', ['2001:db8:1::/48']],
  ['value:2001;db8;1;;5/type:ip-dst||url', ['2001:db8:1::/48']],
  ['value:cdn.many-7.example', ['many-7.example']],
  ['value:wpad', []],
  [`value:${encodeURIComponent(few[2])}`, [few[2]]],
  ['json/tags:tlp;green/limit:1', [few[0]]],
  ['value:', 400],
  ['value:198.51.100.64/27', 400],
  ['value:%zz', 400],
  ['org:CIRCL', 400],
  ['valeu:bad.example', 400],
  ['type:url/type:domain', 400],
])('Wazuh asks for %s in the path', async (filters, expected) => {
  const path = `/v1/intel/misp//attributes/restSearch/${filters}`
  const { status, body } = await siem.get(path, { authorization: siem.key, 'content-type': 'application/json' })
  expect(body.response?.Attribute.map(({ value }) => value) ?? status).toEqual(expected)
})

test('an event holds the attributes that match, and one with none is left out', async () => {
  expect(listValues(await findEvents({ type: 'url', limit: 1, page: 1 }))).toEqual([few[2]])
  expect(listValues(await findEvents({ value: ['198.51.100.71', many[600]] }))).toEqual([few[0], many[600]])
  expect(await findEvents({ to: '2020-01-01' })).toEqual([])
  const newest = await findEvents({ order: 'Event.timestamp desc', metadata: 1, limit: 1, page: 2 })
  expect(newest.map(({ info, Attribute }) => [info.slice(-6), Attribute])).toEqual([['part 6', undefined]])
})

test('Elastic loses no event or attribute when one that it has read changes between two pages', async () => {
  const request = { order: 'timestamp', timestamp: '1700000000' }
  const grow = async (page: number) => page === 1 && add('few', ['late.example'])
  const events = await poll(findEvents, { ...request, limit: 3 }, grow)
  expect(listValues(events)).toEqual([...few, ...many, ...few, 'late.example'])
  expect(events.at(-1).uuid).toBe(events[0].uuid)
  const times = events.map(({ timestamp }) => timestamp)
  expect(times).toEqual(times.toSorted())

  const change = async (page: number) => page === 1 && add('few', few, { confidence: 99 })
  const attributes = await poll(findAttributes, { ...request, limit: 2000, includeDecayScore: true }, change)
  expect(attributes.map(({ value }) => value)).toEqual([...few, ...many, 'late.example', ...few])
})

test('a numbered page holds at most 100 events, and the pages lose none across stretches', async () => {
  const more = makeNames('more', 10_000)
  await add('more', more.slice(0, 5000))
  for (let n = 0; n < 85; n++) await add(`source-${n}`, [`single-${n}.example`])
  await add('more', more.slice(5000))
  const whole = await findEvents({ metadata: 1 })
  expect(whole.reduce((sum, event) => sum + Number(event.attribute_count), 0)).toBe(13_290)
  expect(await findEvents({ metadata: 1, limit: 1000, page: 2 })).toEqual(whole.slice(100))
  expect(await poll(findEvents, { metadata: 1, limit: 1000 })).toEqual(whole)
  expect(await poll(findEvents, { metadata: 1, limit: 30, order: 'timestamp desc' })).toEqual(whole.toReversed())
})

test('no search for events reads a whole table', async () => {
  const { env, findScans, explain } = await connect(stack)
  for (const filters of [{ value: many[0] }, { eventid: 2 }, { uuid: crypto.randomUUID() }, { last: '1d', limit: 1 }]) {
    await (await searchEvents(env, parseSearch(filters), '')).text()
  }
  // That `e` is the events of one piece of the reply.
  expect((await findScans()).filter(({ step, sql }) => !(step === 'SCAN e' && sql.startsWith('WITH e')))).toEqual([])
  expect((await explain()).map(({ step }) => step)).toContainEqual(expect.stringContaining('publications_by_source'))
})

test("erasing a source takes its events and its name, and leaves the revocations' own", async () => {
  await stack.admin('corpus/erase', { source: 'few' })
  expect(await stack.query('CORPUS', `SELECT * FROM events WHERE source = 'few'`)).toEqual([])
  const revoked = await findEvents({ deleted: 1 })
  expect(revoked).toMatchObject([{ info: expect.stringMatching(/^Withdrawn/), attribute_count: '5' }])
})
