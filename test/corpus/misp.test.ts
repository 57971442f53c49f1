import { beforeAll, expect, test } from 'vitest'
import { searchAttributes } from '../../workers/intel/misp/attribute-search.ts'
import { parseSearch } from '../../workers/intel/misp/search-request.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'
import { type Subscriber, subscribe } from './feed-client.ts'

const stack = useStack()
let siem: Subscriber

const [ip, domain, url, hash, wallet] = [
  '203.0.113.9',
  'bad.example',
  'https://bad.example/a%20b',
  'c'.repeat(64),
  `0x${'11'.repeat(20)}`,
]
const all = [ip, domain, url, hash, wallet]
const erased = 'erased.example'

const add = (source: string, records: object[]) => stack.admin('corpus/import', { kind: 'indicator', source, records })

async function find(filters: object, query?: string) {
  const { body } = await siem.search(filters, query)
  return body.response?.Attribute.map((attribute) => attribute.value) ?? body
}

beforeAll(async () => {
  siem = await subscribe(stack)
  await add('one', [
    { value: ip, malware: 'Wren', threat_actor: 'Heron' },
    { value: domain, malware: 'Wren' },
  ])
  await add(
    'two',
    [url, hash, wallet, erased, 'pat@example.com'].map((value) => ({ value })),
  )
  await stack.admin('corpus/erase', { indicator: erased })
})

test("PyMISP's opening calls, and its search with every flag off", async () => {
  const get = async (path: string) => (await siem.get(`/v1/intel/misp/${path}`, { authorization: siem.key })).body
  expect(await get('servers/getVersion')).toMatchObject({ version: '2.5.0', pymisp_recommended_version: '2.5.0' })
  expect(await get('servers/getPyMISPVersion.json')).toEqual({ version: '2.5.0' })
  expect(Object.keys(await get('users/view/me'))).toEqual(['User', 'Role', 'UserSetting'])
  const { result } = await get('attributes/describeTypes.json')

  const flags = 'withAttachments metadata enforceWarninglist includeEventUuid sgReferenceOnly headerless excludeDecayed'
  const { body } = await siem.search({
    returnFormat: 'json',
    ...Object.fromEntries(flags.split(' ').map((name) => [name, 0])),
  })
  const attributes = body.response.Attribute
  expect(attributes.map(({ type }) => type)).toEqual(['ip-dst', 'domain', 'url', 'sha256', 'text'])
  for (const { type, category } of attributes) expect(result.category_type_mappings[category]).toContain(type)
  expect(attributes[0]).toMatchObject({
    id: '1',
    value: ip,
    to_ids: true,
    deleted: false,
    timestamp: expect.stringMatching(/^\d{10}$/),
    Event: { id: attributes[0].event_id },
    Tag: [
      { name: 'redshank:source="one"' },
      { name: 'redshank:malware="Wren"' },
      { name: 'misp-galaxy:threat-actor="Heron"' },
    ],
  })
  expect(await find({ uuid: attributes[1].uuid })).toEqual([domain])
  expect(await find({ value: ip, timestamp: [attributes[0].timestamp, attributes[0].timestamp] })).toEqual([ip])
})

test('Elastic raises the page until the list is empty', async () => {
  const request = { limit: '2', order: 'timestamp', includeDecayScore: 'true', timestamp: '1700000000' }
  const pages = await Promise.all([1, 2, 3, 4].map((page) => find({ ...request, page }, '?timestamp=1700000000')))
  expect(pages).toEqual([[ip, domain], [url, hash], [wallet], []])
})

test.each([
  [{ page: '0', limit: '1' }, [ip]],
  [{ request: { type: 'domain' } }, [domain]],
  [{ value: ['BAD[.]example', hash.toUpperCase(), 'no indicator'] }, [domain, hash]],
  [{ value: url }, [url]],
  [{ value: '%bad.example%' }, [domain, url]],
  [{ value: '%bad_example%' }, []],
  [{ value: ['%bad%', '!https%'] }, [domain]],
  [{ type: { OR: ['url', 'domain'], NOT: ['url'] } }, [domain]],
  [{ category: 'Payload delivery' }, [hash]],
  [{ tags: { AND: ['%Wren%', '%Heron%'] } }, [ip]],
  [{ tags: '!redshank:source="two"' }, [ip, domain]],
  [{ eventid: 2 }, [ip, domain]],
  [{ eventid: 99 }, []],
  [{ eventid: '1', to_ids: 1, published: true, last: '1h', from: '2020-01-01', value: null }, all],
  [{ to_ids: false }, [erased]],
  [{ to_ids: [0, 1], client: 'nightly job', _: 1_700_000_000 }, all],
  [{ to_ids: false, deleted: 0 }, []],
  [{ value: 'www.login.bad.example' }, [domain]],
  [{ value: url.replace('https', 'http') }, [url]],
  [{ date: '1d', enforceWarninglist: true, includeNews: 1, requested_attributes: ['value'] }, all],
  [{ date: ['2020-01-01', '2020-01-31'] }, []],
  [{ published: 0 }, []],
  [{ to: '2020-01-01' }, []],
  [{ timestamp: ['2d', '1d'] }, []],
  [{ timestamp: 9_999_999_999.5 }, []],
  [{ deleted: 1, value: erased }, [erased]],
  [{ deleted: [0, 1], order: 'Attribute.timestamp desc', limit: 2 }, [erased, wallet]],
])('%j', async (filters, expected) => {
  expect(await find(filters)).toEqual(expected)
})

test.each([
  [{ org: 'CIRCL' }, 'org'],
  [{ org: 1 }, 'org'],
  [{ analysis: 0 }, 'analysis'],
  [{ returnFormat: 'snort' }, 'returnFormat'],
  [{ order: 'value' }, 'order'],
  [{ timestamp: 'last week' }, 'timestamp'],
  [{ limit: -1 }, 'limit'],
  [{ tags: { XOR: [] } }, 'tags'],
  [{ value: `%${'x'.repeat(60)}` }, '50 bytes'],
  [{ value: Array.from({ length: 11 }, (_, n) => `%${n}%`), tags: Array(10).fill('!%a%') }, 'at most 20 terms with %'],
  ['[', 'JSON'],
])('%j is refused, naming %s', async (filters, cause) => {
  const { status, body } = await siem.search(filters)
  expect([status, body.message]).toEqual([400, expect.stringContaining(cause)])
})

test("refusals have MISP's shape", async () => {
  const path = '/v1/intel/misp/attributes/restSearch'
  const personal = await stack.createCustomer()
  expect(await stack.post(path, {}, { authorization: 'wrong' })).toMatchObject({ status: 401, body: { url: path } })
  expect((await stack.post(path, {}, { 'x-misp-auth': personal.key })).status).toBe(403)
  expect((await stack.post('/v1/intel/misp/objects/restSearch')).body.message).toContain('events/restSearch')
})

test('without a limit every match comes, however many', async () => {
  const values = Array.from({ length: 2600 }, (_, n) => n.toString(16).padStart(32, '0'))
  await add(
    'many',
    values.map((value) => ({ value })),
  )
  expect(await find({ type: 'md5' })).toEqual(values)
  expect((await siem.search({ type: 'md5', returnFormat: 'text' })).body).toBe(`${values.join('\n')}\n`)
})

test('a search by value or uuid goes straight to its rows, and one by time to its period', async () => {
  const { env, explain } = await connect(stack)
  for (const filters of [{ value: domain }, { uuid: crypto.randomUUID() }, { timestamp: '1d', limit: 1 }]) {
    await searchAttributes(env, parseSearch(filters), '')
  }
  const ways = (await explain()).flatMap(({ step }) => /^(?:SEARCH|SCAN) p\b(?:.*\((.*)\))?/.exec(step)?.slice(1) ?? [])
  expect(ways.filter((way) => !way)).toEqual([])
  expect(ways.filter((way) => way.startsWith('rowid'))).toEqual(['rowid=?', 'rowid=?', 'rowid=?', 'rowid>?'])
})

test('a search by pattern is paged rightly across the short queries that it is made of', async () => {
  const names = Array.from({ length: 25_000 }, (_, n) => `${n % 4000 ? 'other' : 'brand'}-${n}.example`)
  for (let at = 0; at < names.length; at += 5000)
    await add(
      'many',
      names.slice(at, at + 5000).map((value) => ({ value })),
    )
  const value = '%brand-%'
  const whole = await find({ value })
  expect(whole.toSorted()).toEqual(names.filter((name) => name.startsWith('brand')).sort())
  expect(await find({ value, limit: 3, page: 2 })).toEqual(whole.slice(3, 6))
  expect(await find({ value, limit: 5, page: 2, order: 'timestamp desc' })).toEqual(whole.toReversed().slice(5))
  expect(await find({ value, limit: 7, page: 2 })).toEqual([])
  expect(await find({ value: 'other-%', limit: 9000, page: 3 })).toHaveLength(25_000 - 7 - 18_000)
})
