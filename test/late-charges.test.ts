// A charge whose first message reaches the till only after the caller has had an answer.
import { afterAll, beforeAll, expect, test } from 'vitest'
import { cast } from '../simulator/cast.ts'
import { eventually } from './support/helpers.ts'
import { replaceWorker } from './support/replace-worker.ts'
import { type Stack, startStack } from './support/stack.ts'
import { loadBuild } from './support/use-stack.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack(await replaceWorker(await loadBuild(), 'redshank-metered', 'test/support/late-metered.ts'))
})
afterAll(() => stack.stop())

/** The second call is a cache hit, so its first message to the till is its charge. */
async function callTwice(credits_usd: number, fate: string) {
  const customer = await stack.createCustomer({ credits_usd })
  await customer.check('breach', { email: cast.exposedEmail })
  const { status } = await customer.check('breach', { email: cast.exposedEmail }, { 'x-first-message': fate })
  return { customer, status }
}
const deliver = async () => (await stack.post('/v1/metered/deliver')).body

test.each(['throws', 'hangs'])('a verdict is charged once when the first message %s', async (fate) => {
  const { customer, status } = await callTwice(1, fate)
  expect(status).toBe(200)
  expect(await deliver()).toEqual([{ kind: 'charged', amount: 100_000 }])
  expect(await customer.info()).toMatchObject({ credits_usd: 0.8 })
})

test('a 402 is not charged, although a top-up came before the first message did', async () => {
  const { customer, status } = await callTwice(0.1, 'throws')
  expect(status).toBe(402)
  await stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 1, reference: 'top-up' })
  expect(await deliver()).toEqual([{ kind: 'voided' }])
  expect(await customer.info()).toMatchObject({ credits_usd: 1 })
})

test('nor is a call that was refused after waiting for its twin', async () => {
  const customer = await stack.createCustomer({ credits_usd: 0.2 })
  const send = (headers = {}) => customer.check('breach', { email: cast.exposedEmail }, headers)
  const setActive = (active: boolean) => stack.admin('accounts/update', { customer_id: customer.id, active })
  const countLost = () => stack.logs.filter((line) => line.includes('till.retry')).length
  await send()

  // The twin holds the last of the credit while its provider stalls.
  const stall = Promise.withResolvers<Response>()
  stack.simulator.serve('haveibeenpwned.com/', () => stall.promise)
  const twin = send({ 'idempotency-key': 'k', 'cache-control': 'no-cache' })
  await eventually(async () => (await stack.admin('status')).open_holds).toBe(1)
  const lost = countLost()
  const waiting = send({ 'idempotency-key': 'k', 'x-first-message': 'throws' })
  await eventually(countLost).toBe(lost + 1)

  await setActive(false)
  expect((await waiting).status).toBe(401)
  stall.resolve(new Response(null, { status: 404 }))
  // Its work began under a hold, so the twin is charged all the same, and is the only one to be.
  expect((await twin).status).toBe(200)
  await setActive(true)
  expect(await deliver()).toEqual([{ kind: 'voided' }])
  expect(await customer.charges()).toHaveLength(2)
})
