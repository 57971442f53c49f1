import { afterEach, expect, test } from 'vitest'
import { CENT } from '../../shared/billing/stripe/offers.ts'
import { tapVerify } from '../../shared/checks/agent/tap/verify.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { DAY } from '../../shared/platform/time.ts'
import { cast } from '../../simulator/cast.ts'
import { changeStatus } from '../../simulator/stripe/events.ts'
import { atOnce, countStatuses, eventually } from '../support/helpers.ts'
import { useStack } from '../support/use-stack.ts'
import { driveStripe } from './support.ts'

const stack = useStack()
const { getState, complete, send } = driveStripe(stack)

afterEach(() => {
  getState().afterMetering = undefined
})

async function createCardholder(credits_usd = 0) {
  const customer = await stack.createCustomer({ credits_usd })
  const session = await complete(customer, 'metered')
  const listEvents = () => getState().usage.filter((usage) => usage.customer === session.customer)
  const listStates = async () => (await customer.charges()).map(({ event }) => event)
  return {
    ...customer,
    session,
    listStates,
    /** $0.50 */
    call: () => customer.check('infostealer', { email: cast.cleanEmail }),
    listCents: () => listEvents().map(({ cents }) => cents),
    settle: () => eventually(async () => [...new Set(await listStates())]).toEqual(['delivered']),
    /** Waits until an attempt has failed and given up its lease. */
    waitForFailure: () =>
      eventually(() =>
        stack.query('ACCOUNTS', 'SELECT leased_until FROM meter_events WHERE account_id = ?', customer.id),
      ).toEqual([{ leased_until: 0 }]),
  }
}
type Cardholder = Awaited<ReturnType<typeof createCardholder>>

const enqueue = async (job: object) => (await stack.getMiniflare().getQueueProducer('JOBS', 'redshank-jobs')).send(job)

async function redeliver(...holders: Cardholder[]) {
  const ids = (await Promise.all(holders.map((holder) => holder.charges()))).flat().map(({ id }) => id)
  await enqueue({ type: 'metering', ids })
}

/** Has Stripe count the next events and then answer with an error. */
function loseReplies() {
  getState().afterMetering = () => Promise.reject(new Error('lost'))
}

test('every price is in whole cents, which is what a meter event counts', () => {
  expect([...catalogue, tapVerify].filter(({ price }) => price % CENT).map(({ name }) => name)).toEqual([])
})

test('the card pays for verdicts past the credits, once however often the batch is delivered', async () => {
  const holder = await createCardholder(1)
  await holder.check('sim-swap', { phone: cast.silentPhone })
  expect(countStatuses(await atOnce(12, holder.call))).toEqual({ 200: 12 })
  await atOnce(5, () => redeliver(holder))
  await holder.settle()
  // Stripe has forgotten the identifiers, so only our own record can prevent a second bill.
  getState().identifiers.clear()
  await redeliver(holder)
  await holder.call()
  await holder.settle()

  expect(holder.listCents().reduce((sum, cents) => sum + cents)).toBe(550)
  const { daily } = (await holder.post('/v1/account/usage')).data
  expect(daily.find(({ check }: any) => check === 'infostealer')).toMatchObject({ calls: 13, charged_usd: 6.5 })
})

test('Stripe gets one event at a time for a customer, and what gathered meanwhile goes in the next', async () => {
  const holder = await createCardholder()
  const reply = Promise.withResolvers<void>()
  getState().afterMetering = () => reply.promise
  stack.simulator.reset()
  await holder.call()
  await eventually(holder.listCents).toEqual([50])
  await atOnce(4, holder.call)
  reply.resolve()
  await holder.settle()
  expect(holder.listCents()).toEqual([50, 200])
  expect(stack.simulator.seen('stripe')).toHaveLength(2)
})

test('an event whose reply was lost is sent again unchanged after a restart, and counted once', async () => {
  const holder = await createCardholder()
  loseReplies()
  await holder.call()
  await holder.waitForFailure()
  getState().afterMetering = undefined
  await stack.restart()
  await holder.call()
  await holder.settle()
  expect(holder.listCents()).toEqual([50, 50])
})

test('an outage of Stripe fails no call, and the scheduled run then bills every card', async () => {
  const holders = await atOnce(8, () => createCardholder())
  stack.simulator.fail('stripe', '429')
  expect(countStatuses(await Promise.all(holders.map((holder) => holder.call())))).toEqual({ 200: 8 })
  await eventually(() => stack.simulator.seen('stripe').at(-1)?.url.pathname).toBe('/v1/billing/meter_events')
  stack.simulator.reset()
  await eventually(async () => {
    await stack.runScheduled()
    return (await stack.query('ACCOUNTS', `SELECT id FROM ledger WHERE event IN ('pending', 'sending')`)).length
  }).toBe(0)
  expect(holders.map((holder) => holder.listCents())).toEqual(Array(8).fill([50]))
})

test.for([
  { billed: true, cents: [50, 50] },
  { billed: false, cents: [50, 50, 50] },
])('an event in doubt for a day waits for the operator, who says billed: $billed', async ({ billed, cents }) => {
  const holder = await createCardholder()
  loseReplies()
  await holder.call()
  await holder.waitForFailure()
  getState().afterMetering = undefined
  const [{ id }] = await holder.charges()
  expect(await stack.admin('stripe/release', { ids: [id], billed })).toEqual({ released: [] })
  await stack.query('ACCOUNTS', 'UPDATE meter_events SET doubtful_since = doubtful_since - ?', DAY)
  getState().identifiers.clear()

  await redeliver(holder)
  await holder.call()
  await eventually(holder.listStates).toEqual(['sending', 'delivered'])
  expect((await stack.admin('stripe/held')).events).toMatchObject([
    { id, customer_id: holder.id, stripe_customer: holder.session.customer, amount_usd: 0.5 },
  ])
  expect(await stack.admin('stripe/release', { ids: [id], billed })).toEqual({ released: [id] })
  await holder.settle()
  expect(holder.listCents()).toEqual(cents)
  expect((await stack.admin('stripe/held')).events).toEqual([])
})

test('an event that Stripe rejects is kept, and is in no doubt', async () => {
  const holder = await createCardholder()
  const { meter } = getState()
  getState().meter = { ...meter, event_name: 'renamed' }
  await holder.call()
  await eventually(() => stack.query('ACCOUNTS', 'SELECT doubtful_since FROM meter_events')).toEqual([
    { doubtful_since: null },
  ])
  getState().meter = meter
  await stack.query('ACCOUNTS', 'UPDATE meter_events SET leased_until = 0')
  await redeliver(holder)
  await holder.settle()
  expect(holder.listCents()).toEqual([50])
})

test('while Stripe is answering the queue moves on, and an annulment cancels a charge or refunds it as credit', async () => {
  const holder = await createCardholder()
  const reply = Promise.withResolvers<void>()
  getState().afterMetering = () => reply.promise
  await holder.call()
  await eventually(holder.listCents).toEqual([50])
  await holder.call()
  for (const { id } of await holder.charges()) {
    await enqueue({ type: 'charge.annul', call: { requestId: id, accountId: holder.id, keyHash: '', price: 0 } })
  }
  await eventually(async () => (await holder.info()).calls_this_month).toBe(0)
  reply.resolve()
  await eventually(holder.listStates).toEqual(['delivered', 'cancelled'])
  expect([holder.listCents(), (await holder.info()).credits_usd]).toEqual([[50], 0.5])
})

test('a card whose invoice has failed covers no more calls', async () => {
  const holder = await createCardholder()
  await send(changeStatus(getState(), holder.session.subscription, 'past_due'))
  expect((await holder.call()).status).toBe(402)
})
