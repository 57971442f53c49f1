import { describe, expect, expectTypeOf, test } from 'vitest'
import { type ClientOptions, createClient, getOutcome, RedshankError } from '../../client/index.ts'
import { cast } from '../../simulator/cast.ts'
import { eventually } from '../support/helpers.ts'
import { useStack } from '../support/use-stack.ts'
import { useWire } from './wire.ts'

const stack = useStack()
const wire = useWire(stack)

async function connect(options: Partial<ClientOptions> = {}, account = {}) {
  const customer = await stack.createCustomer(account)
  const client = createClient({ baseUrl: `${wire.url}/`, apiKey: customer.key, maxRetryDelayMs: 10, ...options })
  return { customer, client }
}

const input = { email: cast.exposedEmail }
const listKeys = () => wire.requests.map(({ headers }) => headers['idempotency-key'])

test('the types of requests and answers come from the catalogue', async () => {
  const { client } = await connect()
  const answer = await client.check('breach', input)
  expectTypeOf(answer.breaches[0].name).toEqualTypeOf<string>()
  expectTypeOf(answer.outcome).toEqualTypeOf<'flagged' | 'clean' | 'unknown'>()
  expectTypeOf(answer).not.toHaveProperty('risk_flags')
  expect([getOutcome(answer), answer.breach_count]).toEqual(['flagged', 2])
  // @ts-expect-error: breach takes an email.
  await expect(client.check('breach', { domain: 'example.com' })).rejects.toMatchObject({ status: 400 })
  // @ts-expect-error: there is no such check.
  await expect(client.check('../account/info', {})).rejects.toMatchObject({ status: 404 })
})

describe('retries', () => {
  test('after lost replies and a proxy’s error share one key, and one charge', async () => {
    const { client, customer } = await connect()
    wire.mishaps = ['lose', { status: 503, body: 'Bad gateway' }, 'lose']
    expect((await client.check('breach', input)).breach_count).toBe(2)
    expect([listKeys().length, new Set(listKeys()).size, (await customer.charges()).length]).toEqual([4, 1, 1])

    await client.check('breach', input)
    expect(await customer.charges()).toHaveLength(2)
  })

  test('end in an error, and a key of the caller’s own then gets the answer that was paid for', async () => {
    const { client, customer } = await connect({ retries: 1 })
    const call = () => client.check('breach', input, { idempotencyKey: 'order-7' })
    wire.mishaps = ['lose', 'lose']
    await expect(call()).rejects.toMatchObject({ name: 'RedshankError', status: null })
    expect((await call()).outcome).toBe('flagged')
    expect(await customer.charges()).toHaveLength(1)
  })

  test('outlast a provider’s fault, and refresh passes the cache', async () => {
    const { client } = await connect()
    await client.check('breach', input)
    stack.simulator.fail('hibp', '500')
    stack.simulator.fail('xposedornot', '500')
    wire.requests = []
    await expect(client.check('breach', input, { refresh: true })).rejects.toMatchObject({ status: 502 })
    expect(wire.requests).toHaveLength(4)
  })

  test('are not made where they cannot help, or would have to wait too long', async () => {
    const { client } = await connect({}, { credits_usd: 0.25 })
    const fail = (call: Promise<unknown>) => call.then(expect.unreachable, (error) => error)
    expect(await fail(client.check('infostealer', input))).toMatchObject({ status: 402, requestId: expect.any(String) })
    expect(await fail(client.check('sim-swap', { phone: cast.silentPhone }))).toMatchObject({ status: 503 })
    expect(await fail(client.check('ioc-pivot', { ioc: 'example.org' }))).toMatchObject({ status: 500 })
    wire.mishaps = [
      { status: 429, headers: { 'retry-after': '60' } },
      'lose',
      { status: 307, headers: { location: wire.url } },
    ]
    expect(await fail(client.check('breach', input))).toMatchObject({ retryAfter: 60 })
    expect(await fail(client.account.createKey())).toBeInstanceOf(RedshankError)
    expect(await fail(client.check('breach', input))).toMatchObject({ status: 307 })
    expect(wire.requests).toHaveLength(6)
  })

  test('follow `retryable`, however the sentence ends', async () => {
    const { client } = await connect()
    const refuse = (error: string, code: string, retryable: boolean) => ({
      status: 500,
      body: JSON.stringify({ ok: false, error, code, retryable }),
    })
    wire.mishaps = [refuse('A retry cannot help.', 'internal', true), refuse('Set DATA_KEY.', 'not_configured', false)]
    await expect(client.check('breach', input)).rejects.toMatchObject({ code: 'not_configured', retryable: false })
    expect(wire.requests).toHaveLength(2)
  })

  test('stop with the caller’s signal', async () => {
    const { client } = await connect({ maxRetryDelayMs: 600_000 })
    const stop = new AbortController()
    wire.mishaps = [{ status: 429, headers: { 'retry-after': '600' } }]
    const call = client.check('breach', input, { signal: stop.signal })
    await eventually(() => wire.requests).toHaveLength(1)
    stop.abort(new Error('Enough'))
    await expect(call).rejects.toThrow('Enough')
  })
})

test('a scan is polled to its end for free, and one that is still pending is no verdict', async () => {
  const { client, customer } = await connect()
  const { analysis_id } = await client.check('scan-url', { url: cast.badUrl })
  const data = { analysis_id, status: 'pending', verdict: 'pending' }
  const pending = { status: 200, body: JSON.stringify({ ok: true, data }) }
  wire.mishaps = [pending, pending, 'lose', pending]
  expect(getOutcome(await client.waitForScan(analysis_id, { timeoutMs: 0 }))).toBe('unknown')
  const result = await client.waitForScan(analysis_id, { intervalMs: 100 })
  expect([result.status, getOutcome(result), wire.mishaps]).toEqual(['completed', 'flagged', []])
  expect(await customer.charges()).toHaveLength(1)
})

test('a degraded answer is never clean', () => {
  expect(getOutcome({ outcome: 'clean', degraded: true })).toBe('unknown')
  expect(getOutcome({ outcome: 'flagged', degraded: true })).toBe('flagged')
})

test('the account’s calls', async () => {
  const { client } = await connect()
  const { account } = client
  await client.check('breach', input)
  expect((await account.info()).credits_usd).toBe(99.9)
  expect((await account.usage({ limit: 1 })).rows).toMatchObject([{ check: 'breach', charged_usd: 0.1 }])
  const { key_id } = await account.createKey('spare')
  await account.revokeKey(key_id)
  expect(await account.listKeys()).toContainEqual(expect.objectContaining({ key_id, label: 'spare', active: false }))
  expect((await account.configureWebhook({ webhook_url: 'https://hooks.example/in' })).status).toBe('registered')
  expect((await client.listChecks()).map(({ name }) => name)).toContain('breach')
})
