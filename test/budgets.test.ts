import { afterAll, expect, test } from 'vitest'
import { randomHex } from '../shared/platform/vault.ts'
import { startTcpResolver } from '../simulator/tcp-resolver.ts'
import { atOnce, countStatuses } from './support/helpers.ts'
import { useStack } from './support/use-stack.ts'

const limits = { hibp: { per_minute: 1000, per_day: 20 }, hudsonrock: { per_minute: 1000, per_day: 5 } }
const resolver = await startTcpResolver()
afterAll(() => resolver.stop())
const stack = useStack({ settings: { PROVIDER_LIMITS: JSON.stringify(limits), DNS_TCP: resolver.address } })
const someone = () => ({ email: `${randomHex(6)}@example.net` })

test("a burst stays within the provider's budget, and leaves room for another account", async () => {
  const [greedy, modest] = await atOnce(2, () => stack.createCustomer())
  const answers = await atOnce(60, () => greedy.check('breach', someone()))

  expect(countStatuses(answers)).toEqual({ 200: 16, 429: 44 })
  expect(Number(answers.find(({ status }) => status === 429)?.headers.get('retry-after'))).toBeGreaterThan(0)
  expect(await greedy.charges()).toHaveLength(16)
  expect((await modest.check('breach', someone())).status).toBe(200)

  await stack.evict('ProviderBudgetObject', 'hibp')
  const others = await atOnce(8, () => stack.createCustomer())
  await Promise.all(others.map((other) => other.check('breach', someone())))
  expect(stack.simulator.seen('hibp')).toHaveLength(20)
})

test("calls that end up free leave a provider's budget to those who pay", async () => {
  await stack.restart({
    PROVIDER_LIMITS: JSON.stringify({ ...limits, xposedornot: { per_minute: 10 } }),
    HIBP_API_KEY: '',
  })
  const [free, paying] = await atOnce(2, () => stack.createCustomer())
  // No sessions are imported, so a miss is degraded and costs nothing.
  await atOnce(8, () => free.check('oauth-watchlist', someone()))
  expect((await free.info()).credits_usd).toBe(100)
  expect(countStatuses(await atOnce(3, () => paying.check('breach', someone())))).toEqual({ 200: 3 })
})

test('failed calls count', async () => {
  const customer = await stack.createCustomer()
  stack.simulator.fail('hudsonrock', '500')
  await atOnce(10, () => customer.check('infostealer', someone()))
  expect(stack.simulator.seen('hudsonrock')).toHaveLength(4)
})

test('a provider is left alone for as long as its Retry-After asks, by every account', async () => {
  const [one, other] = await atOnce(2, () => stack.createCustomer())
  stack.simulator.serve(
    'lookups.twilio.com/',
    () => new Response(null, { status: 429, headers: { 'retry-after': '600' } }),
  )
  await one.check('sim-swap', { phone: '+12025550101' })
  const { status, headers } = await other.check('sim-swap', { phone: '+12025550102' })

  expect(status).toBe(502)
  expect(Number(headers.get('retry-after'))).toBeGreaterThan(500)
  expect(stack.simulator.seen()).toHaveLength(1)
})

test("a sweep's enrichment leaves cert-expiry enough of crt.sh", async () => {
  const customer = await stack.createCustomer()
  for (const letter of 'abcdef') resolver.behaviour.zone.set(`dunli${letter}n.com`, ['198.51.100.80'])
  expect((await customer.check('domain', { domain: 'dunlin.com' })).data.lookalikes_found).toBe(6)
  expect(stack.simulator.seen('crtsh')).toHaveLength(2)
  // Only crt.sh can tell this.
  expect((await customer.check('cert-expiry', { domain: 'dunlin.com' })).data).toMatchObject({ cert_found: false })
})

test('calls that wait for one budget hold up no other provider', async () => {
  const addresses = [...[...'789abcde'].map((digit) => `0:${digit.repeat(64)}`), `0x${'1'.repeat(40)}`]
  await (await stack.createCustomer()).check('wallet-screen-batch', { addresses })
  expect(stack.simulator.seen().findIndex(({ source }) => source === 'goplus')).toBeOneOf([0, 1])
})

test('a batch queues for a provider that takes one request a second', async () => {
  const addresses = [...'123456'].map((digit) => `0:${digit.repeat(64)}`)
  const { data } = await (await stack.createCustomer()).check('wallet-screen-batch', { addresses })
  expect(data.consulted).toContainEqual(expect.objectContaining({ source: 'tonapi', status: 'ok' }))
  const times = stack.simulator.seen('tonapi').map(({ at }) => at)
  expect(times).toHaveLength(6)
  expect(times[5] - times[0]).toBeGreaterThan(3000)
})
