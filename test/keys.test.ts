import { describe, expect, test } from 'vitest'
import { randomHex } from '../shared/platform/vault.ts'
import { cast } from '../simulator/cast.ts'
import { publicRoutes } from '../site/reference/routes.ts'
import { atOnce, countStatuses, eventually } from './support/helpers.ts'
import type { Customer } from './support/stack.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack({ seed: true })
const someone = () => ({ email: `${randomHex(6)}@example.net` })
const CREATE = '/v1/account/keys/create'

async function restrict(maker: Pick<Customer, 'post'>, restrictions: object) {
  const { data } = await maker.post(CREATE, restrictions)
  const post = (path: string, body?: unknown, headers = {}) =>
    stack.post(path, body, { 'x-rs-api-key': data.api_key, ...headers })
  return { ...data, post, check: (name: string, body?: unknown) => post(`/v1/metered/${name}`, body) }
}

describe('on every keyed route', () => {
  const keyed = publicRoutes.filter(({ access }) =>
    ['key', 'agent-key', 'optional-key', 'subscription'].includes(access),
  )
  const ANY_KEY = ['/v1/account/info', '/v1/intel/cve', '/mcp']

  /** The routes that do not refuse the key. An empty body keeps most of them from doing anything. */
  async function listAdmitting(restrictions: object) {
    const key = await restrict(await stack.createCustomer({ plan: 'intel_999' }), restrictions)
    const admitting = new Set<string>()
    for (const { path, methods } of keyed) {
      const headers = { 'x-rs-api-key': key.api_key }
      const response = await fetch(stack.url + path.replace(/:\w+/g, 'x'), { method: methods[0], headers })
      await response.arrayBuffer()
      expect(response.status, path).not.toBe(401)
      if (response.status !== 403) admitting.add(path)
    }
    return [...admitting].sort()
  }
  const expectOnly = (admitting: string[], pattern: RegExp) => {
    const paths = keyed.map(({ path }) => path).filter((path) => ANY_KEY.includes(path) || pattern.test(path))
    expect(admitting).toEqual([...new Set(paths)].sort())
    expect(admitting.length).toBeGreaterThan(ANY_KEY.length)
  }

  test('a key for some checks can run those and nothing else', async () => {
    const admitting = await listAdmitting({ checks: ['breach', 'link-check', 'tap-verify'] })
    expectOnly(admitting, /\/(metered\/breach|link-check|tap\/verify)$/)
  })

  test("a SIEM's key can read the feeds and nothing else", async () => {
    expectOnly(await listAdmitting({ checks: [], feeds: true }), /taxii|misp|\/lists\//)
  })

  test('a key that manages can do that and nothing else', async () => {
    expectOnly(await listAdmitting({ checks: [], manage: true }), /^\/v1\/(account|webhook|report|watches|findings)\//)
  })
})

test('the billing page and MCP hold a key to its rights too', async () => {
  const key = await restrict(await stack.createCustomer(), { checks: ['breach'] })
  expect((await stack.post('/topup', `key=${key.api_key}&choice=25`)).status).toBe(403)

  const ask = async (method: string, params = {}) => {
    const accept = 'application/json, text/event-stream'
    const { body } = await key.post('/mcp', { jsonrpc: '2.0', id: 1, method, params }, { accept })
    return (typeof body === 'string' ? JSON.parse(/^data: (.*)$/m.exec(body)?.[1] ?? '') : body).result
  }
  expect((await ask('tools/list')).tools.map(({ name }) => name)).toEqual(['breach'])
  const refused = await ask('tools/call', { name: 'infostealer', arguments: someone() })
  expect(refused).toMatchObject({ isError: true, _meta: { 'redshank/code': 'forbidden' } })
  expect(stack.simulator.seen()).toEqual([])
})

describe('a monthly limit', () => {
  test.each([
    ['asking the provider', someone],
    ['served from the cache', () => ({ email: cast.exposedEmail })],
  ])(
    "of $1 gives 10 verdicts to 200 calls at once %s, and leaves the account's other keys alone",
    async (_, getBody) => {
      const customer = await stack.createCustomer()
      await customer.check('breach', getBody())
      const key = await restrict(customer, { monthly_limit_usd: 1 })
      const [answers, others] = await Promise.all([
        atOnce(200, () => key.check('breach', getBody())),
        atOnce(5, () => customer.check('breach', getBody())),
      ])
      expect([countStatuses(answers), countStatuses(others)]).toEqual([{ 200: 10, 402: 190 }, { 200: 5 }])
      expect(answers.find(({ status }) => status === 402)?.body).toMatchObject({
        code: 'limit_reached',
        retryable: false,
      })
      expect(stack.simulator.seen().length).toBeLessThanOrEqual(16)
      expect((await customer.info()).credits_usd).toBe(98.4)
    },
  )

  test('counts what a plan covers, starts again each month, and is no 402 on the agent checks', async () => {
    const customer = await stack.createCustomer({ plan: 'intel_999' })
    const key = await restrict(customer, { monthly_limit_usd: 0.35 })
    const call = () => key.check('prompt-injection-breach', someone())
    expect((await call()).status).toBe(200)
    expect(await call()).toMatchObject({ status: 429, body: { code: 'limit_reached' } })
    expect((await customer.post('/v1/account/keys/list')).data.keys[1].month_spent_usd).toBe(0.35)
    await stack.query('ACCOUNTS', `UPDATE api_keys SET spent_month = '2020-01' WHERE id = ?`, key.key_id)
    expect([(await call()).status, (await call()).status]).toEqual([200, 429])
  })
})

test('an expired key fails, although it was known a moment ago', async () => {
  const customer = await stack.createCustomer()
  const key = await restrict(customer, { expires_at: '2999-01-01' })
  const call = () => key.check('breach', { email: cast.cleanEmail })
  expect((await call()).status).toBe(200)
  await stack.query('ACCOUNTS', 'UPDATE api_keys SET expires_at = ? WHERE id = ?', Date.now(), key.key_id)
  expect([(await call()).status, (await key.post('/v1/account/info')).status]).toEqual([401, 401])
  expect((await customer.post('/v1/account/keys/list')).data.keys[1].active).toBe(false)
})

describe('making a key', () => {
  test('echoes its rights, and names what was not understood', async () => {
    const customer = await stack.createCustomer()
    const all = { checks: null, monthly_limit_usd: null, expires_at: null, feeds: true, manage: true }
    expect(await restrict(customer, { label: 'x', scopes: ['read'] })).toMatchObject({
      ...all,
      ignored_fields: ['scopes'],
    })
    const asked = { checks: ['breach'], monthly_limit_usd: 2.5, expires_at: '2999-01-01T00:00:00.000Z' }
    const some = { ...asked, feeds: false, manage: false }
    expect(await stack.admin('keys/create', { customer_id: customer.id, ...asked })).toMatchObject({
      ...some,
      ignored_fields: [],
    })
    expect((await customer.post('/v1/account/keys/list')).data.keys).toMatchObject([all, all, some])
  })

  test.each([
    [{ checks: ['breach', 'braech'] }, 'checks[1] names no check'],
    [{ expires_at: '2020-01-01' }, 'expires_at must be in the future'],
    [{ expires_at: '01/02/2999' }, 'expires_at must be a date'],
    [{ monthly_limit_usd: -1 }, 'monthly_limit_usd must be at least 0'],
  ])('refuses %j', async (asked, error) => {
    const answer = await (await stack.createCustomer()).post(CREATE, asked)
    expect(answer).toMatchObject({ status: 400, body: { error: expect.stringContaining(error) } })
  })

  test('never gives more than its maker has', async () => {
    const own = { checks: ['breach'], monthly_limit_usd: 5, expires_at: '2999-01-01T00:00:00.000Z', feeds: false }
    const maker = await restrict(await stack.createCustomer(), { ...own, manage: true })
    expect(await restrict(maker, {})).toMatchObject(own)
    expect(await restrict(maker, { monthly_limit_usd: 1 })).toMatchObject({
      ...own,
      monthly_limit_usd: 1,
      manage: false,
    })
    for (const more of [
      { checks: ['domain'] },
      { monthly_limit_usd: 6 },
      { expires_at: '2999-02-01' },
      { feeds: true },
    ]) {
      const { status, body } = await maker.post(CREATE, more)
      expect([status, body.error.split(' ')[0]]).toEqual([403, Object.keys(more)[0]])
    }
  })
})

test('usage can be read by key', async () => {
  const customer = await stack.createCustomer()
  const key = await restrict(customer, { checks: ['breach'] })
  for (const caller of [key, customer, key, key]) await caller.check('breach', { email: cast.cleanEmail })
  const read = async (body: object) => (await customer.post('/v1/account/usage', body)).data
  await eventually(async () => (await read({})).daily).toMatchObject([{ calls: 4, charged_usd: 0.4 }])
  expect((await read({})).by_key).toContainEqual({ key_id: key.key_id, calls: 3, charged_usd: 0.3 })

  const first = await read({ key_id: key.key_id, limit: 2 })
  const second = await read({ key_id: key.key_id, limit: 2, cursor: first.next_cursor })
  expect([...first.rows, ...second.rows].map((row) => row.key_id)).toEqual(Array(3).fill(key.key_id))
  expect(second).toMatchObject({ next_cursor: null, daily: [{ calls: 3 }] })
})
