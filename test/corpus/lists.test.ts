import { beforeAll, expect, test } from 'vitest'
import { getListVersion, readList } from '../../shared/corpus/indicators/lists.ts'
import { eventually } from '../support/helpers.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'
import { type Subscriber, subscribe } from './feed-client.ts'

const stack = useStack()
let siem: Subscriber

const add = (values: string[], more = {}) =>
  stack.admin('corpus/import', {
    kind: 'indicator',
    source: 'own',
    records: values.map((value) => ({ value, ...more })),
  })
const read = async (file: string) => (await siem.getList(file)).body

beforeAll(async () => {
  siem = await subscribe(stack)
})

test('a list that was never loaded is an error, and one that was emptied is empty', async () => {
  await add(['2001:db8::1'], { tlp: 'red' })
  await add(['203.0.113.1'])
  const never = await siem.getList('ipv6.txt')
  expect([never.status, never.body]).toEqual([503, expect.stringContaining('never loaded')])
  await stack.admin('corpus/erase', { indicator: '203.0.113.1' })
  expect(await siem.getList('ipv4.txt')).toMatchObject({ status: 200, body: '' })
  expect((await siem.getList('domains.rpz')).status).toBe(503)
})

test('each list holds what is published of its kind, at or above the confidence asked for', async () => {
  await add(['203.0.113.9', '198.51.100.0/28', '2001:db8::9', 'bad.example', 'https://page.example/a', 'c'.repeat(64)])
  await add(['203.0.113.10'], { confidence: 74 })
  await add(['203.0.113.11'], { expires_at: '2020-01-01' })
  expect(await Promise.all(['ipv4', 'ipv6', 'domains', 'urls'].map((name) => read(`${name}.txt`)))).toEqual([
    '203.0.113.9\n203.0.113.10\n198.51.100.0/28\n',
    '2001:db8::9\n',
    'bad.example\n',
    'https://page.example/a\n',
  ])
  expect(await read('ipv4.txt?min_confidence=75')).toBe('203.0.113.9\n198.51.100.0/28\n')
  for (const query of ['min_confidence=0.9', 'min_confidence=101', 'min_confidence=', 'confidence=90']) {
    expect((await siem.getList(`ipv4.txt?${query}`)).status, query).toBe(400)
  }
})

test('a client without credentials is challenged', async () => {
  const { status, headers } = await siem.getList('ipv4.txt', { authorization: '' })
  expect([status, headers.get('www-authenticate')]).toEqual([401, 'Basic realm="Redshank"'])
})

test('the ETag changes with its own list, and with nothing else', async () => {
  let etag: string | null = ''
  const poll = async () => {
    const { status, headers } = await siem.getList('domains.txt', { 'if-none-match': etag })
    etag = headers.get('etag')
    return status
  }
  expect([await poll(), await poll()]).toEqual([200, 304])
  expect((await siem.getList('domains.txt?min_confidence=90', { 'if-none-match': etag })).status).toBe(200)
  await add(['bad.example', '203.0.113.12'])
  await add(['held.example'], { tlp: 'amber' })
  expect(await poll()).toBe(304)
  for (const change of [{}, { expires_at: '2020-01-01' }, {}, { tlp: 'red' }]) {
    await add(['new.example'], change)
    expect([await poll(), await poll()]).toEqual([200, 304])
  }
  expect(await read('domains.txt')).toBe('bad.example\n')
})

test('the zone covers subdomains, leaves out what would break it, and ends with its NS record', async () => {
  const long = `${`${'a'.repeat(60)}.`.repeat(4)}example`
  expect((await add([long])).imported).toBe(1)
  await add(['8.0.0.0.10.rpz-ip'])
  const lines = (await read('domains.rpz')).split('\n')
  expect(lines).toContain(`; A zone cannot hold ${long}`)
  expect(lines.filter((line) => !line.startsWith(';'))).toEqual([
    '$TTL 300',
    expect.stringMatching(/^@ SOA localhost\. hostmaster\.localhost\. \d{10} /),
    'bad.example CNAME .',
    '*.bad.example CNAME .',
    '@ NS localhost.',
    '',
  ])
})

const urls = Array.from({ length: 1000 }, (_, n) => `https://long.example/${n}/${'a/'.repeat(1000)}`)

test('a list of several pieces is whole, and read through indexes', async () => {
  await add(urls)
  expect((await read('urls.txt')).split('\n')).toEqual(['https://page.example/a', ...urls, ''])
  const { env, findScans } = await connect(stack)
  await getListVersion(env, 'urls')
  await readList(env, 'urls', 0).next()
  expect(await findScans()).toEqual([])
})

test('a failure after the first piece breaks the transfer off', async () => {
  // The query fails at the ranges, which follow the addresses, as abs() overflows there.
  const run = (sql: string) => stack.query('CORPUS', sql)
  await run('ALTER TABLE publications RENAME TO real_publications')
  await run(`CREATE VIEW publications AS SELECT indicator_id, revoked_at, live, valid_until, type, value,
    iif(type = 'cidr', abs(confidence * 0 - 9223372036854775807 - 1), confidence) AS confidence FROM real_publications`)
  await expect(siem.getList('ipv4.txt')).rejects.toThrow()
  await eventually(() => stack.logs.join()).toContain('feed.broken_off')
})
