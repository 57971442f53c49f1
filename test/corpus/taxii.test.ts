import { beforeAll, describe, expect, test } from 'vitest'
import { createRefresh } from '../../shared/corpus/indicators/refresh.ts'
import { maintainCorpus } from '../../shared/corpus/indicators/upkeep.ts'
import { DAY } from '../../shared/platform/time.ts'
import { hasSharedData } from '../support/shared-data.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'
import { COLLECTION, compileOasisIndicatorSchema, type Subscriber, subscribe, TAXII_TYPE } from './feed-client.ts'

const stack = useStack()
let siem: Subscriber

const add = (source: string, records: (string | object)[], more = {}) =>
  stack.admin('corpus/import', {
    kind: 'indicator',
    source,
    records: records.map((record) => (typeof record === 'string' ? { value: record } : record)),
    ...more,
  })
const basic = (pair: string) => ({ authorization: `Basic ${btoa(pair)}` })
const names = (objects: any[]) => objects.map((object) => object.name)

const patterns = {
  '203.0.113.9': "[ipv4-addr:value = '203.0.113.9']",
  '2001:db8::/48': "[ipv6-addr:value = '2001:db8::/48']",
  'bad.example': "[domain-name:value = 'bad.example']",
  "https://bad.example/it's?a\\b": "[url:value = 'https://bad.example/it\\'s?a\\\\b']",
  ['a'.repeat(32)]: `[file:hashes.MD5 = '${'a'.repeat(32)}']`,
  ['b'.repeat(40)]: `[file:hashes.'SHA-1' = '${'b'.repeat(40)}']`,
  ['c'.repeat(64)]: `[file:hashes.'SHA-256' = '${'c'.repeat(64)}']`,
  [`0x${'11'.repeat(20)}`]: `[cryptocurrency-wallet:value = '0x${'11'.repeat(20)}']`,
}

beforeAll(async () => {
  siem = await subscribe(stack)
  const references = ['https://reports.example/1', 'ticket 7', undefined]
  const records = Object.keys(patterns).map((value, index) => ({
    value,
    malware: 'Wren',
    reference: references[index],
  }))
  await add('first', [...records, 'pat@example.com', '+12025550143'])
  await add('private', ['unpublished.example', { value: 'bad.example', threat_actor: 'Secret' }], { publish: false })
})

describe('the protocol', () => {
  test('each type has its pattern; emails, phones and unpublished sightings stay out', async () => {
    const { body } = await siem.getObjects()
    expect(body.objects.map((object) => object.pattern)).toEqual(Object.values(patterns))
    expect(JSON.stringify(body)).not.toMatch(/Secret|private/)
  })

  test('taxii2-client: discovery, root, collection by id or alias, then pages by next', async () => {
    const get = async (path: string) => {
      const { status, headers, body } = await siem.get(path, { authorization: `Token ${siem.key}` })
      expect([status, headers.get('content-type')]).toEqual([200, TAXII_TYPE])
      return body
    }
    const { default: root, api_roots } = await get('/taxii2/')
    expect(api_roots).toEqual([`${stack.url}/v1/intel/taxii/`])
    expect(await get(root)).toMatchObject({ versions: [TAXII_TYPE], max_content_length: 65_536 })
    const [{ id, ...listed }] = (await get(`${root}collections/`)).collections
    expect(listed).toMatchObject({ alias: 'iocs', can_read: true, can_write: false })
    expect((await get(`${root}collections/${id}/`)).id).toBe(id)
    expect((await get(`${root}collections/iocs`)).id).toBe('iocs')

    const first = await get(`${root}collections/${id}/objects/?limit=5`)
    const second = await get(`${root}collections/${id}/objects/?limit=5&next=${first.next}`)
    expect([first.more, second.more, second.next]).toEqual([true, false, undefined])
    expect(names([...first.objects, ...second.objects])).toEqual(Object.keys(patterns))
  })

  test('Elastic sends next without its filters, and OpenCTI sends it with added_after', async () => {
    const { objects } = (await siem.getObjects()).body
    const wanted = [objects[0], objects[5]]
    const added_after = '2020-01-01T00:00:00Z'
    const { next } = (
      await siem.getObjects({ added_after, limit: '1', 'match[id]': wanted.map((one) => one.id).join() })
    ).body
    for (const query of [
      { next, limit: '1' },
      { next, added_after },
    ]) {
      expect((await siem.getObjects(query)).body).toEqual({ more: false, objects: [wanted[1]] })
    }
    expect((await siem.getObjects({ added_after: '2999-01-01T00:00:00Z' })).body).toEqual({ more: false, objects: [] })
  })

  test('added_after is strict, in every spelling', async () => {
    const { body, headers } = await siem.getObjects({ limit: '2' })
    const last = String(headers.get('x-taxii-date-added-last'))
    expect([headers.get('x-taxii-date-added-first'), last]).toEqual(body.objects.map((one) => one.modified))
    expect(last).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/)
    for (const zone of ['Z', '+00:00', '%2B00:00', '999Z']) {
      const page = await siem.get(`${COLLECTION}objects/?added_after=${last.replace('Z', zone)}`)
      expect(names(page.body.objects)).toEqual(Object.keys(patterns).slice(2))
    }
  })

  test('the manifest, one object, its versions and the match filters agree', async () => {
    const [object] = (await siem.getObjects()).body.objects
    const { id, modified } = object
    expect((await siem.get(`${COLLECTION}manifest/?match[id]=${id}`)).body.objects).toEqual([
      { id, date_added: modified, version: modified, media_type: 'application/stix+json;version=2.1' },
    ])
    expect((await siem.get(`${COLLECTION}objects/${id}/`)).body.objects).toEqual([object])
    expect((await siem.get(`${COLLECTION}objects/${id}/versions/`)).body).toEqual({ more: false, versions: [modified] })
    const count = async (query: string) => (await siem.get(`${COLLECTION}objects/?${query}`)).body.objects.length
    expect(await count(`match[version]=${modified}`)).toBe(1)
    expect(await count('match[version]=all&match[type]=malware,indicator&match[spec_version]=2.1')).toBe(8)
    expect(await count('match[type]=malware')).toBe(0)
    expect(await count('match[spec_version]=2.0')).toBe(0)
    expect(await count(`match[id]=${id.replace(/--.{8}/, '--00000000')}`)).toBe(0)
  })

  test.each([
    ['GET', 'objects/?added_after=yesterday', 400],
    ['GET', 'objects/?limit=0', 400],
    ['GET', 'objects/?next=e30', 400],
    ['GET', 'objects/?match[id]=7', 400],
    ['GET', 'objects/?match[version]=all,last', 400],
    ['GET', 'objects/?match[type]=a&match[type]=b', 400],
    ['GET', `objects/indicator--${crypto.randomUUID()}/`, 404],
    ['GET', '../other/objects/', 404],
    ['GET', '../../status/1/', 404],
    ['GET', 'nothing/', 404],
    ['POST', 'objects/', 403],
    ['DELETE', 'objects/indicator--1/', 403],
    ['PUT', 'objects/', 405],
  ])('%s %s is a TAXII error, %i', async (method, path, expected) => {
    const { status, headers, body } = await siem.get(COLLECTION + path, undefined, method)
    expect([status, headers.get('content-type'), body.http_status]).toEqual([expected, TAXII_TYPE, String(expected)])
  })

  test('the key may come as Basic user or password, and needs an intelligence plan', async () => {
    const status = async (headers: object) => (await siem.get('/taxii2/', headers)).status
    expect(await status(basic(`sentinel:${siem.key}`))).toBe(200)
    expect(await status(basic(`${siem.key}:`))).toBe(200)
    expect(await status({ 'x-rs-api-key': siem.key, accept: 'application/taxii+json' })).toBe(200)
    expect(await status({ 'x-rs-api-key': siem.key, accept: 'application/taxii+json;version=2.0' })).toBe(406)
    expect(await status(basic('someone:wrong'))).toBe(401)
    expect((await siem.get('/taxii2/', {})).headers.get('www-authenticate')).toContain('Basic')
    for (const plan of ['personal', 'agentic_bundle']) {
      expect(await status({ 'x-rs-api-key': (await stack.createCustomer({ plan })).key })).toBe(403)
    }
  })
})

describe('versions', () => {
  test('importing again or seeing it again makes none; a changed listing makes one', async () => {
    const poll = await siem.follow()
    const record = { value: 'aged.example', confidence: 80, first_seen: '2020-01-01', last_seen: '2020-02-01' }
    await add('a', [record])
    const [first] = await poll()
    expect(first).toMatchObject({ confidence: 80, valid_from: '2020-01-01T00:00:00.000Z' })
    expect(Date.parse(first.valid_until)).toBeGreaterThan(Date.now() + 300 * DAY)

    await add('a', [record, { ...record, last_seen: '2021-01-01' }])
    await maintainCorpus((await connect(stack)).env)
    expect(await poll()).toEqual([])

    await add('a', [{ ...record, malware: 'Wren' }])
    expect(await poll()).toMatchObject([{ id: first.id, created: first.created, labels: ['Wren'] }])
  })

  test('a delisting ends an object, a relisting revives it, and an erase revokes it for good', async () => {
    const poll = await siem.follow()
    await add('list', ['gone.example'])
    const [{ id }] = await poll()

    await createRefresh((await connect(stack)).env, 'list', Date.now()).finish(true)
    const [ended] = await poll()
    expect([ended.id, ended.revoked]).toEqual([id, undefined])
    expect(Date.parse(ended.valid_until)).toBeLessThanOrEqual(Date.now())

    await add('list', ['gone.example'])
    const [revived] = await poll()
    expect([revived.id, Date.parse(revived.valid_until) > Date.now()]).toEqual([id, true])

    await stack.admin('corpus/erase', { indicator: 'gone[.]example' })
    expect(await poll()).toMatchObject([{ id, revoked: true }])

    await add('list', ['gone.example'])
    const [returned] = await poll()
    expect([returned.id === id, returned.revoked]).toEqual([false, undefined])
  })

  test('upkeep ends what has expired, renews a lease that runs out, and drops an old revocation', async () => {
    const expires_at = Date.now() + DAY
    await add('timed', [{ value: 'expiring.example', expires_at }, 'leased.example', 'revoked.example'])
    await stack.admin('corpus/erase', { indicator: 'revoked.example' })
    const poll = await siem.follow()
    const run = (sql: string, ...values: unknown[]) => stack.query('CORPUS', sql, ...values)
    await run('UPDATE sightings SET expires_at = ? WHERE expires_at = ?', Date.now(), expires_at)
    await run('DELETE FROM unsettled')
    await run(
      `UPDATE publications SET due_at = 0, valid_until = ? WHERE value IN ('expiring.example', 'leased.example', 'revoked.example')`,
      expires_at,
    )

    await maintainCorpus((await connect(stack)).env)
    const daysLeft = (object: any) => [object.name, Math.round((Date.parse(object.valid_until) - Date.now()) / DAY) + 0]
    expect((await poll()).map(daysLeft)).toEqual([
      ['expiring.example', 0],
      ['leased.example', 365],
    ])
    expect(await run(`SELECT 1 FROM publications WHERE value = 'revoked.example'`)).toEqual([])
  })

  test.skipIf(!hasSharedData)('every object, live, ended or revoked, passes the OASIS schema', async () => {
    const isValid = compileOasisIndicatorSchema()
    const { objects } = (await siem.getObjects()).body
    expect(objects.some((object) => object.revoked)).toBe(true)
    for (const object of objects) {
      expect(isValid(object), JSON.stringify(isValid.errors)).toBe(true)
      expect(Date.parse(object.valid_until)).toBeGreaterThan(Date.parse(object.valid_from))
    }
    expect(isValid({ ...objects[0], labels: [] })).toBe(false)
  })

  test.each(['next', 'added_after'])('paging by %s while imports run sees each current version once', async (way) => {
    let importing = true
    const write = async (writer: number) => {
      for (let round = 0; round < 4; round++) {
        const values = Array.from({ length: 60 }, (_, n) => `${way}-${writer}-${round * 40 + n}.example`)
        await add(
          'race',
          values.map((value) => ({ value, confidence: 50 + round })),
        )
      }
    }
    const imports = Promise.all([0, 1, 2].map(write)).finally(() => {
      importing = false
    })

    const seen: any[] = []
    for (let query = {}, done = false; !done; ) {
      const wasImporting = importing
      const { body, headers } = await siem.getObjects({ ...query, limit: '47' })
      seen.push(...body.objects)
      const added_after = headers.get('x-taxii-date-added-last')
      if (added_after) query = way === 'next' && body.next ? { next: body.next } : { added_after }
      done = !wasImporting && !body.more
    }
    await imports

    const versions = seen.map((object) => object.modified)
    expect(versions).toEqual([...new Set(versions)].sort())
    const latest = new Map(seen.map((object) => [object.id, Date.parse(object.modified)]))
    const stored = await stack.query('CORPUS', 'SELECT added_at / 1000 AS ms FROM publications ORDER BY added_at')
    expect([...latest.values()].sort()).toEqual(stored.map((row) => row.ms))
    expect(new Set(names(seen).filter((name) => name.startsWith(way))).size).toBe(3 * 180)
  })
})
