import { afterEach, describe, expect, test } from 'vitest'
import { randomHex } from '../shared/platform/vault.ts'
import { cast } from '../simulator/cast.ts'
import { atOnce, countStatuses, eventually } from './support/helpers.ts'
import type { Customer } from './support/stack.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack()
const sql = (text: string, ...values: unknown[]) => stack.query('ACCOUNTS', text, ...values)
const someone = () => ({ email: `${randomHex(6)}@example.net` })
const covers = async (customer: Customer) => (await customer.charges()).map((row) => row.cover)

/** Makes the breach provider wait until the returned function is called. */
function stallBreaches() {
  const { promise, resolve } = Promise.withResolvers<void>()
  stack.simulator.serve('haveibeenpwned.com/', () => promise.then(() => new Response(null, { status: 404 })))
  return resolve
}

afterEach(async () => {
  const unequal = await sql(`SELECT id FROM accounts WHERE (balance, owed) <>
    (SELECT coalesce(sum(delta), 0), coalesce(sum(owed_delta), 0) FROM ledger WHERE account_id = accounts.id)`)
  expect(unequal).toEqual([])
})

describe('a burst', () => {
  test('of 200 calls on $1.00 buys exactly 10, and the provider sees only those', async () => {
    const customer = await stack.createCustomer({ credits_usd: 1 })
    const answers = await atOnce(200, () => customer.check('breach', someone()))

    expect(countStatuses(answers)).toEqual({ 200: 10, 402: 190 })
    expect(await customer.info()).toMatchObject({ credits_usd: 0, calls_this_month: 10 })
    expect(await customer.charges()).toHaveLength(10)
    expect(stack.simulator.seen('hibp')).toHaveLength(10)
    expect(answers.find(({ status }) => status === 402)?.body.topup_url).toBe(`${stack.url}/topup`)
  })

  test('of cache hits stops at the balance too', async () => {
    const customer = await stack.createCustomer({ credits_usd: 1, free_calls: 2 })
    await customer.check('breach', { email: cast.exposedEmail })
    const answers = await atOnce(60, () => customer.check('breach', { email: cast.exposedEmail }))
    expect(countStatuses(answers)).toEqual({ 200: 11, 402: 49 })
  })

  test("on an empty account does not fail another account's charges", async () => {
    const customers = await atOnce(8, (index) => stack.createCustomer({ credits_usd: index % 2 }))
    const answers = await atOnce(40, (index) => customers[index % 8].check('breach', someone()))
    expect(answers.map(({ status }) => status)).toEqual(answers.map((_, index) => (index % 2 ? 200 : 402)))
  })
})

describe('cover', () => {
  test('goes from free calls to credits to 402, and a new key brings no new free calls', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.15, free_calls: 1 })
    const first = await customer.check('breach', someone())
    const { api_key } = (await customer.post('/v1/account/keys/create')).data
    const second = await stack.post('/v1/metered/breach', someone(), { authorization: `Bearer ${api_key}` })
    const third = await customer.check('breach', someone())

    expect([first, second].map(({ headers }) => headers.get('x-rs-charged-usd'))).toEqual(['0.00', '0.10'])
    expect(third.status).toBe(402)
    expect(await customer.info()).toMatchObject({ credits_usd: 0.05, free_calls_left: 0, calls_this_month: 2 })
  })

  test('a new account has 20 free calls', async () => {
    const customer = await stack.createCustomer({ free_calls: undefined })
    expect(await customer.info()).toMatchObject({
      plan: 'personal',
      intel_access: false,
      active: true,
      free_calls_left: 20,
    })
  })

  test('intel_499 covers 10,000 calls a month, then credits, and never the card', async () => {
    const customer = await stack.createCustomer({ plan: 'intel_499', credits_usd: 0.1 })
    await customer.check('breach', someone())
    await sql('UPDATE accounts SET month_plan_calls = 9998, card_on_file = 1 WHERE id = ?', customer.id)
    expect(countStatuses(await atOnce(6, () => customer.check('breach', someone())))).toEqual({ 200: 3, 402: 3 })
    expect((await covers(customer)).sort()).toEqual(['credits', 'plan', 'plan', 'plan'])

    await sql(`UPDATE accounts SET month = '2001-01' WHERE id = ?`, customer.id)
    expect((await customer.info()).calls_this_month).toBe(0)
    expect((await customer.check('breach', someone())).status).toBe(200)
    expect(await customer.info()).toMatchObject({ calls_this_month: 1, intel_access: true })
  })

  test('a failed call gives its hold back', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.1 })
    stack.simulator.fail('hibp', '500', { times: 1 })
    expect((await customer.check('breach', someone())).status).toBe(502)
    expect((await customer.check('breach', someone())).status).toBe(200)
  })

  test('a caller who hangs up leaves no hold', async () => {
    const customer = await stack.createCustomer()
    const proceed = stallBreaches()
    const abort = new AbortController()
    const request = {
      method: 'POST',
      headers: { 'x-rs-api-key': customer.key },
      body: JSON.stringify(someone()),
      signal: abort.signal,
    }
    const call = fetch(`${stack.url}/v1/metered/breach`, request).catch(() => null)
    await eventually(() => stack.simulator.seen().length).toBe(1)
    expect((await stack.admin('status')).open_holds).toBe(1)
    abort.abort()
    await call
    proceed()
    await eventually(async () => (await stack.admin('status')).open_holds).toBe(0)
  })
})

describe('an idempotency key', () => {
  test('gives one answer and one charge to 20 calls at once, with money for one', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.1 })
    const body = someone()
    const answers = await atOnce(20, () => customer.check('breach', body, { 'idempotency-key': 'k' }))

    expect(countStatuses(answers)).toEqual({ 200: 20 })
    expect(new Set(answers.map((answer) => JSON.stringify(answer.body))).size).toBe(1)
    expect(answers.filter(({ headers }) => !headers.has('idempotent-replayed'))).toHaveLength(1)
    expect(await customer.charges()).toHaveLength(1)
    expect(stack.simulator.seen('hibp')).toHaveLength(1)
  })

  test('is refused for another request, and belongs to one account', async () => {
    const [one, other] = await atOnce(2, () => stack.createCustomer())
    const headers = { 'idempotency-key': 'k' }
    await one.check('breach', { email: cast.cleanEmail }, headers)
    expect((await one.check('breach', someone(), headers)).body.error).toMatch(/Idempotency-Key/)
    expect((await one.check('infostealer', { email: cast.cleanEmail }, headers)).status).toBe(400)
    expect((await other.check('breach', someone(), headers)).status).toBe(200)
  })

  test('does not keep a failure', async () => {
    const customer = await stack.createCustomer()
    const send = () => customer.check('breach', { email: cast.cleanEmail }, { 'idempotency-key': 'k' })
    stack.simulator.fail('hibp', '500', { times: 1 })
    expect([(await send()).status, (await send()).status]).toEqual([502, 200])
  })

  test('outlives a crash, after the charge or during the work', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.2 })
    const send = (key: string) => customer.check('breach', { email: `${key}@example.net` }, { 'idempotency-key': key })
    const before = await send('done')
    stallBreaches()
    const interrupted = send('under-way').catch(() => null)
    await eventually(() => stack.simulator.seen().length).toBe(2)
    await stack.restart()
    await interrupted
    stack.simulator.reset()

    expect((await send('done')).body).toEqual(before.body)
    expect((await send('under-way')).status).toBe(200)
    expect(await customer.charges()).toHaveLength(2)
    await eventually(async () => {
      await stack.runScheduled()
      return (await customer.charges()).map((row) => row.event)
    }).toEqual(['delivered', 'delivered'])
  })
})

describe('a commit that fails', () => {
  test('gives a 500 without data, and costs nothing', async () => {
    const customer = await stack.createCustomer()
    await sql(
      `CREATE TRIGGER outage BEFORE INSERT ON ledger WHEN NEW.kind = 'charge' BEGIN SELECT RAISE(ABORT, 'down'); END`,
    )
    const { status, body } = await customer.check('breach', someone())
    await sql('DROP TRIGGER outage')

    expect({ status, data: body.data }).toEqual({ status: 500, data: undefined })
    expect(await customer.info()).toMatchObject({ credits_usd: 100, calls_this_month: 0 })
    expect((await stack.admin('status')).open_holds).toBe(0)
  })

  async function annul(customer: Customer, requestId: string | null) {
    const queue = await stack.getMiniflare().getQueueProducer('JOBS', 'redshank-metered')
    await queue.send({ type: 'charge.annul', call: { requestId, accountId: customer.id, keyHash: '' } })
  }

  test.each([
    ['credits', {}],
    ['a free call', { free_calls: 1 }],
  ])('but landed after all gives back %s, once', async (_cover, account) => {
    const customer = await stack.createCustomer(account)
    const before = await customer.info()
    const { headers } = await customer.check('breach', someone())
    await atOnce(2, () => annul(customer, headers.get('x-request-id')))

    await eventually(() => customer.info()).toEqual(before)
    const { rows } = (await customer.post('/v1/account/usage')).data
    expect(rows.map((row) => row.kind)).toEqual(['reversal', 'charge', 'grant'])
  })

  test('stands once a retry has received its answer', async () => {
    const customer = await stack.createCustomer()
    const send = () => customer.check('breach', { email: cast.cleanEmail }, { 'idempotency-key': 'k' })
    const { headers } = await send()
    await send()
    await annul(customer, headers.get('x-request-id'))
    await annul(customer, 'never-landed')

    await eventually(() => sql(`SELECT kind FROM ledger WHERE id = 'never-landed'`)).toEqual([{ kind: 'void' }])
    expect((await customer.info()).credits_usd).toBe(99.9)
  })
})

describe('the ledger', () => {
  test('takes one grant per reference, and repays what is owed from it', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0 })
    await sql(
      `INSERT INTO ledger (id, account_id, kind, cover, price, owed_delta, day, created_at) VALUES ('debt', ?, 'charge', 'owed', 7e5, 7e5, '', ?)`,
      customer.id,
      Date.now(),
    )
    const grant = (reference: string) =>
      stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 0.5, reference })
    expect((await atOnce(5, () => grant('a'))).filter(({ granted }) => granted)).toHaveLength(1)
    expect(await customer.info()).toMatchObject({ credits_usd: 0, owed_usd: 0.2 })
    expect(await grant('b')).toMatchObject({ credits_usd: 0.3, owed_usd: 0 })
  })

  test('is paged, and a repeated event counts once in daily usage', async () => {
    const customer = await stack.createCustomer()
    await atOnce(3, () => customer.check('breach', someone()))
    const queue = await stack.getMiniflare().getQueueProducer('JOBS', 'redshank-metered')
    const ids = (await customer.charges()).map((row) => row.id)
    await atOnce(2, () => queue.send({ type: 'metering', ids }))

    const usage = async (body = {}) => (await customer.post('/v1/account/usage', body)).data
    await eventually(async () => (await usage()).daily).toMatchObject([{ check: 'breach', calls: 3, charged_usd: 0.3 }])
    const first = await usage({ limit: 3 })
    const second = await usage({ limit: 3, cursor: first.next_cursor })
    expect(first.rows.map((row) => row.balance_change_usd)).toEqual([-0.1, -0.1, -0.1])
    expect(second).toMatchObject({ rows: [{ kind: 'grant', balance_change_usd: 100 }], next_cursor: null })
  })

  test('folds old rows into one, and keeps those with a reference', async () => {
    const customer = await stack.createCustomer()
    const age = (limit: number) =>
      sql(
        `UPDATE ledger SET created_at = 1 WHERE seq IN (SELECT seq FROM ledger WHERE account_id = ? ORDER BY seq LIMIT ?)`,
        customer.id,
        limit,
      )
    const rows = () => sql('SELECT kind, delta FROM ledger WHERE account_id = ? ORDER BY kind', customer.id)
    await atOnce(4, () => customer.check('breach', someone()))
    await eventually(async () => (await customer.charges()).every((row) => row.event === 'delivered')).toBe(true)

    await age(3)
    await stack.runScheduled()
    await age(2)
    await stack.runScheduled()

    expect(await rows()).toEqual([
      { kind: 'carry_forward', delta: -300_000 },
      { kind: 'charge', delta: -100_000 },
      { kind: 'grant', delta: 100_000_000 },
    ])
    expect(await customer.info()).toMatchObject({ credits_usd: 99.6, calls_this_month: 4 })
  })
})
