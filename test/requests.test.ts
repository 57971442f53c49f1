import { describe, expect, test } from 'vitest'
import { randomHex } from '../shared/platform/vault.ts'
import { cast } from '../simulator/cast.ts'
import { atOnce } from './support/helpers.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack()
const BREACH = '/v1/metered/breach'
const valid = { email: cast.cleanEmail }

describe('refusals', () => {
  test('come in the order 404, 405, 401, 400, 402, each in the envelope with a request id', async () => {
    const broke = await stack.createCustomer({ credits_usd: 0 })
    const wrongMethod = await fetch(stack.url + BREACH)
    const answers = [
      await stack.post('/v1/metered/nothing', '{'),
      { status: wrongMethod.status, headers: wrongMethod.headers, body: await wrongMethod.json() },
      await stack.post(BREACH, '{', { 'x-rs-api-key': `rs_live_${randomHex(16)}` }),
      await broke.post(BREACH, '{'),
      await broke.post(BREACH, valid),
    ]

    expect(answers.map(({ status }) => status)).toEqual([404, 405, 401, 400, 402])
    for (const { body, headers } of answers) {
      expect(body).toMatchObject({ ok: false, error: expect.any(String) })
      expect(stack.logs.join()).toContain(headers.get('x-request-id'))
    }
    expect(wrongMethod.headers.get('allow')).toBe('POST')
    expect(answers[2].body.docs).toBe(`${stack.url}/docs`)
    expect(stack.simulator.seen()).toEqual([])
  })

  test("the other Workers' private routes are not reachable", async () => {
    expect((await fetch(`${stack.url}/internal/deployment`)).status).toBe(404)
  })
})

describe('keys', () => {
  test("a made-up key that names a real account gets none of that account's cached verdicts", async () => {
    const customer = await stack.createCustomer()
    await customer.post(BREACH, valid)
    const { status, body } = await stack.post(BREACH, valid, {
      'x-rs-api-key': customer.key.slice(0, 16) + randomHex(12),
    })
    expect({ status, data: body.data }).toEqual({ status: 401, data: undefined })
  })

  test('a revoked key fails its very next call, cached, new or malformed', async () => {
    for (const next of [valid, { email: cast.exposedEmail }, {}]) {
      const customer = await stack.createCustomer()
      await customer.post(BREACH, valid)
      await stack.admin('keys/revoke', { api_key: customer.key })
      expect((await customer.post(BREACH, next)).status).toBe(401)
      expect(await customer.charges()).toHaveLength(1)
    }
  })

  test('an account that is switched off fails until it is switched on', async () => {
    const customer = await stack.createCustomer()
    const statuses = []
    for (const active of [true, false, true]) {
      await stack.admin('accounts/update', { customer_id: customer.id, active })
      statuses.push((await customer.post(BREACH, valid)).status, (await customer.post('/v1/account/info')).status)
    }
    expect(statuses).toEqual([200, 200, 401, 401, 200, 200])
  })

  test('a customer lists and revokes keys, and sees none of them again', async () => {
    const customer = await stack.createCustomer()
    const created = (await customer.post('/v1/account/keys/create', { label: 'ci' })).data
    expect(created.api_key).toMatch(/^rs_live_[0-9a-f]{32}$/)
    await customer.post('/v1/account/keys/revoke', { key_id: created.key_id })
    const { keys } = (await customer.post('/v1/account/keys/list')).data
    expect(keys).toMatchObject([{ active: true }, { key_id: created.key_id, label: 'ci', active: false }])
    expect(JSON.stringify(keys)).not.toContain('rs_live_')
  })

  test("the operator's routes take neither a wrong token nor a customer's key", async () => {
    const customer = await stack.createCustomer()
    for (const token of ['', 'wrong', customer.key]) {
      expect((await stack.post('/v1/admin/accounts/list', {}, { authorization: `Bearer ${token}` })).status).toBe(401)
    }
  })
})

describe('bodies', () => {
  test.each([
    ['no body', '', /email is required/],
    ['a list', '[]', /must be an object/],
    ['null', 'null', /must be an object/],
    ['cut-off JSON', '{"email":"a', /not valid JSON/],
    ['a wrong type', '{"email":7}', /email must be a string/],
    ['no @', '{"email":"pat"}', /email must contain @/],
    ['bytes that are no text', new Uint8Array([0x7b, 0xff, 0xfe]), /not valid UTF-8/],
    ['deep nesting', '['.repeat(5000), /deeper than 64/],
    ['ten times the limit', JSON.stringify({ email: 'a'.repeat(655_360) }), /limit of 64 KiB/],
  ])('%s is a 400 that names the cause', async (_name, body, cause) => {
    const { status, body: reply } = await (await stack.createCustomer()).post(BREACH, body)
    expect({ status, error: reply.error }).toEqual({ status: 400, error: expect.stringMatching(cause) })
  })

  test('a body of unknown length is refused while it is read', async () => {
    const customer = await stack.createCustomer()
    const body = ReadableStream.from(Array.from({ length: 64 }, () => new Uint8Array(16_384).fill(32)))
    const response = await fetch(stack.url + BREACH, {
      method: 'POST',
      headers: { 'x-rs-api-key': customer.key },
      body,
      duplex: 'half',
    })
    expect((await response.json()).error).toMatch(/limit of 64 KiB/)
  })

  test('a byte-order mark, a wrong content type and unknown fields are tolerated', async () => {
    const body = `\ufeff${JSON.stringify({ ...valid, note: '[[[['.repeat(50) })}`
    expect((await (await stack.createCustomer()).post(BREACH, body, { 'content-type': 'text/plain' })).status).toBe(200)
  })

  test('names are read in workerd as they are in Node', async () => {
    const customer = await stack.createCustomer()
    const { data } = await customer.post(BREACH, { email: 'Pat <Pat.Doe+news[at]ПРИМЕР.рф>' })
    expect(data.email).toBe('pat.doe+news@xn--e1afmkfd.xn--p1ai')
    expect(stack.simulator.seen('hibp')[0].url.pathname).toContain('/pat.doe%2Bnews%40xn--e1afmkfd.xn--p1ai')
    expect((await customer.post(BREACH, { email: 'pat@xn--a.com' })).status).toBe(400)
  })
})

describe('the cache', () => {
  test('a hit keeps the first observation and is billed, also after a restart', async () => {
    const customer = await stack.createCustomer()
    const first = (await customer.post(BREACH, valid)).data
    await stack.restart()
    const second = (await customer.post(BREACH, { email: ' SAM@example.org' })).data

    expect(second.observed_at).toBe(first.observed_at)
    expect(Date.parse(second.expires_at) - Date.parse(second.observed_at)).toBe(12 * 3_600_000)
    expect(stack.simulator.seen('hibp')).toHaveLength(1)
    expect(await customer.charges()).toHaveLength(2)
  })

  test('is per account for an email, and no-cache looks again', async () => {
    const [one, other] = await atOnce(2, () => stack.createCustomer())
    await one.post(BREACH, valid)
    await other.post(BREACH, valid)
    const fresh = await one.post(BREACH, valid, { 'cache-control': 'no-cache' })
    expect(stack.simulator.seen('hibp')).toHaveLength(3)
    expect((await one.post(BREACH, valid)).data.observed_at).toBe(fresh.data.observed_at)
  })

  test('identical misses at once share one provider call, and each is charged', async () => {
    const customer = await stack.createCustomer()
    await atOnce(30, () => customer.post(BREACH, valid))
    expect(stack.simulator.seen('hibp')).toHaveLength(1)
    expect(await customer.charges()).toHaveLength(30)
  })
})
