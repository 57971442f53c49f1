import { describe, expect, test } from 'vitest'
import { randomHex } from '../shared/platform/vault.ts'
import { cast } from '../simulator/cast.ts'
import { atOnce, countStatuses, eventually } from './support/helpers.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack({ seed: true, settings: { OWED_LIMIT_USD: '1.05' } })
const someone = () => ({ email: `${randomHex(6)}@example.net` })
const silent = { phone: cast.silentPhone }
const countLookups = (source: string) => stack.simulator.seen(source).length

async function inTurn<T>(count: number, call: () => Promise<T>) {
  const answers: T[] = []
  while (answers.length < count) answers.push(await call())
  return answers
}

/** Hudson Rock answers that it knows nothing, once the test lets it. */
function stallHudsonRock() {
  const { promise, resolve } = Promise.withResolvers<void>()
  stack.simulator.serve('cavalier.hudsonrock.com/', () => promise.then(() => Response.json({ stealers: [] })))
  return { proceed: resolve, count: () => countLookups('cavalier.hudsonrock.com/') }
}

describe('answers that give no verdict', () => {
  test('stop at 20 an hour for that account and provider, across a restart of its till', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0, free_calls: 1 })
    const answers = await inTurn(25, () => customer.check('sim-swap', silent))
    expect([countStatuses(answers), countLookups('twilio')]).toEqual([{ 503: 20, 502: 5 }, 20])
    expect(answers[24].body).toMatchObject({ code: 'rate_limited', retryable: true })
    expect(Number(answers[24].headers.get('retry-after'))).toBeGreaterThan(3000)

    await stack.evict('TillObject', String(Number.parseInt(customer.id.slice(-2), 16) % 4))
    expect((await customer.check('sim-swap', silent)).status).toBe(502)
    expect((await (await stack.createCustomer()).check('sim-swap', silent)).status).toBe(503)
    expect((await customer.check('breach', someone())).status).toBe(200)
  })

  test('may be one more for each verdict', async () => {
    const customer = await stack.createCustomer()
    await inTurn(3, () => customer.check('sim-swap', { phone: cast.cleanPhone }))
    expect(countStatuses(await inTurn(25, () => customer.check('sim-swap', silent)))).toEqual({ 503: 23, 502: 2 })
  })

  test.each(['500', 'html'] as const)("never include a provider's own fault: %s", async (fault) => {
    const customer = await stack.createCustomer()
    stack.simulator.fail('twilio', fault, { times: 25 })
    await inTurn(25, () => customer.check('sim-swap', { phone: cast.cleanPhone }))
    expect((await customer.check('sim-swap', { phone: cast.cleanPhone })).status).toBe(200)
  })
})

test('an account owes no more than the limit, also in a burst, and can go on after a top-up', async () => {
  const customer = await stack.createCustomer({ credits_usd: 0 })
  const call = () => customer.check('prompt-injection-breach', someone())
  const answers = await atOnce(20, call)
  expect(countStatuses(answers)).toEqual({ 200: 3, 429: 17 })
  expect(answers.find(({ status }) => status === 429)?.body).toMatchObject({ code: 'limit_reached', retryable: false })
  expect((await customer.info()).owed_usd).toBe(1.05)
  await stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 0.35, reference: 'top-up' })
  expect([(await call()).status, (await call()).status]).toEqual([200, 429])
})

test('work that has begun is charged, although its key is revoked meanwhile', async () => {
  const customer = await stack.createCustomer()
  const provider = stallHudsonRock()
  const answer = customer.check('infostealer', someone())
  await eventually(provider.count).toBe(1)
  await stack.admin('keys/revoke', { api_key: customer.key })
  provider.proceed()
  expect((await answer).status).toBe(200)
  expect(await customer.charges()).toMatchObject([{ price: 500_000 }])
  expect((await customer.check('infostealer', someone())).status).toBe(401)
})

describe('a deadline', () => {
  const hurry = { 'x-rs-deadline-ms': '300' }

  test('gives a free reply that is never clean, and the lookup still fills the cache', async () => {
    const customer = await stack.createCustomer()
    const provider = stallHudsonRock()
    const body = someone()
    const late = await customer.check('infostealer', body, hurry)
    expect(late).toMatchObject({ status: 502, body: { error: expect.stringContaining('did not answer in time') } })
    expect([await customer.charges(), (await stack.admin('status')).open_holds]).toEqual([[], 0])

    provider.proceed()
    await eventually(async () => (await customer.check('infostealer', body, hurry)).data?.outcome).toBe('clean')
    expect(provider.count()).toBe(1)
  })

  test('degrades a verdict that has other sources, with the late one as timeout', async () => {
    const customer = await stack.createCustomer()
    stack.simulator.fail('goplus', 'timeout')
    const body = { address: `0x${'1'.repeat(40)}` }
    for (const path of ['/v1/metered/wallet-risk', '/v1/wallet-risk']) {
      const { data } = await customer.post(path, body, { 'x-rs-deadline-ms': '1500' })
      expect(data).toMatchObject({ outcome: 'unknown', degraded: true })
      expect(data.consulted).toContainEqual(expect.objectContaining({ source: 'goplus', status: 'timeout' }))
    }
    expect(await customer.charges()).toMatchObject([{ price: 0 }])
  })

  test('leaves no half-done sweep in the cache for others', async () => {
    const customer = await stack.createCustomer()
    stack.simulator.fail('dns', 'timeout')
    await customer.check('domain', { domain: 'hurried.example' }, { 'x-rs-deadline-ms': '2000' })
    expect(countLookups('dns')).toBeGreaterThan(0)
    stack.simulator.reset()
    expect((await customer.check('domain', { domain: 'hurried.example' })).data.degraded).toBe(false)
  })

  test('is no way to have lookups made for nothing', async () => {
    const customer = await stack.createCustomer()
    const provider = stallHudsonRock()
    await atOnce(20, () => customer.check('infostealer', someone(), { 'x-rs-deadline-ms': '3000' }))
    await eventually(provider.count).toBe(20)
    provider.proceed()
    stack.simulator.fail('cavalier.hudsonrock.com/', '500')
    await eventually(async () => (await customer.check('infostealer', someone())).body.code).toBe('rate_limited')
  })

  test.each(['99', '0', '1.5', 'soon'])('of %s is refused', async (value) => {
    const answer = await (await stack.createCustomer()).check('breach', someone(), { 'x-rs-deadline-ms': value })
    expect(answer).toMatchObject({ status: 400, body: { error: expect.stringContaining('X-RS-Deadline-Ms') } })
  })
})

test('a crash leaves no hold that refuses a funded account', async () => {
  const customer = await stack.createCustomer({ credits_usd: 0.5 })
  const provider = stallHudsonRock()
  const cutOff = customer.check('infostealer', someone()).catch(() => null)
  await eventually(provider.count).toBe(1)
  expect((await customer.check('breach', someone())).status).toBe(402)
  await stack.restart()
  await cutOff
  expect((await customer.check('breach', someone())).status).toBe(200)
  expect(await customer.charges()).toHaveLength(1)
})
