// Every route of the document is called for real, in each way that gives another reply.
import { beforeAll, expect, test } from 'vitest'
import { providers } from '../../shared/verdicts/sources.ts'
import { NOTICE_TYPES } from '../../shared/webhooks/notices.ts'
import { cast } from '../../simulator/cast.ts'
import { createWallet } from '../../simulator/chains/wallet.ts'
import { seedCorpus } from '../../simulator/seed.ts'
import { type Endpoint, getExample } from '../../site/reference/document.ts'
import { eventually } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import type { Customer } from '../support/stack.ts'
import { usePaidStack } from '../support/use-paid-stack.ts'
import { type Contract, loadContract } from './contract.ts'
import { type Fixtures, makeFixtures } from './fixtures.ts'

const SLOW = { timeout: 300_000 }
const { stack, chains } = usePaidStack({ SIGNUP_FROM_EMAIL: 'signup@redshank.example' })
let contract: Contract
let customer: Customer

beforeAll(async () => {
  contract = await loadContract(stack.url)
  customer = await stack.createCustomer({ plan: 'intel_999' })
})

interface Attempt extends Partial<Fixtures> {
  /** Null sends no credentials. */
  key?: string | null
  method?: string
  body?: string
  headers?: Record<string, string>
  send?: typeof fetch
}

const label = ({ method, path }: Endpoint) => `${method} ${path}`
const select = (keep: (endpoint: Endpoint) => unknown) => contract.endpoints.filter(keep)
const withAccess = (...kinds: string[]) => select((endpoint) => kinds.includes(endpoint['x-access'] ?? ''))
const listChecks = () => withAccess('key', 'agent-key').filter((endpoint) => endpoint['x-price-usd'])

function call(endpoint: Endpoint, attempt: Attempt): Promise<Response> {
  const { key = customer.key, method = endpoint.method, send = fetch, parameters = {}, bodies = {} } = attempt
  const isAdmin = endpoint['x-access'] === 'admin'
  const credentials = isAdmin ? { authorization: `Bearer ${stack.getSettings().ADMIN_TOKEN}` } : { 'x-rs-api-key': key }
  const example = bodies[endpoint.path] ?? getExample(endpoint) ?? {}
  return send(stack.url + endpoint.path.replace(/\{(\w+)\}/g, (_, name) => parameters[name] ?? 'unknown'), {
    method,
    redirect: 'manual',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream, */*',
      ...(key !== null && credentials),
      ...attempt.headers,
      ...attempt.ownHeaders?.[endpoint.path],
    } as Record<string, string>,
    body:
      method === 'POST'
        ? (attempt.body ?? (typeof example === 'string' ? example : JSON.stringify(example)))
        : undefined,
  })
}

/** Holds each reply to the document, and returns the routes by the status that they gave. */
async function callAll(endpoints: Endpoint[], attempt: Attempt = {}): Promise<Record<number, string[]>> {
  const byStatus: Record<number, string[]> = {}
  const faults: string[] = []
  for (const endpoint of endpoints) {
    const response = await call(endpoint, attempt)
    const { status } = response
    byStatus[status] = [...(byStatus[status] ?? []), label(endpoint)]
    const found = await contract.findReplyFaults(endpoint, response)
    faults.push(...found.map((fault) => `${label(endpoint)} ${status}: ${fault}`))
  }
  expect(faults).toEqual([])
  return byStatus
}

async function expectAll(status: number, endpoints: Endpoint[], attempt: Attempt = {}) {
  expect(await callAll(endpoints, attempt)).toEqual({ [status]: endpoints.map(label) })
}

test('the judge refuses a wrong status, media type, header, field and value', async () => {
  const [health] = select(({ path }) => path === '/health') as [Endpoint]
  const headers = { 'x-request-id': 'one' }
  const judge = async (response: Response) => (await contract.findReplyFaults(health, response)).join()
  const good = { ok: true, data: { status: 'ok' } }
  expect(await judge(Response.json(good, { headers }))).toBe('')
  expect(await judge(Response.json(good, { headers, status: 418 }))).toContain('not a documented status')
  expect(await judge(new Response('ok', { headers }))).toContain('is text/plain')
  expect(await judge(Response.json(good))).toContain('lacks the header X-Request-Id')
  expect(await judge(Response.json({ ...good, more: 1 }, { headers }))).toContain('additional properties')
  expect(await judge(Response.json({ ok: true, data: { status: 1 } }, { headers }))).toContain('/data/status')
})

test('every example request fits its own schema', () => {
  const faults = select(({ requestBody }) => requestBody).flatMap((endpoint) =>
    contract
      .findSchemaFaults(endpoint.requestBody?.content['application/json']?.schema, getExample(endpoint))
      .map((fault) => `${label(endpoint)}: ${fault}`),
  )
  expect(faults).toEqual([])
})

test('with an empty corpus', SLOW, async () => {
  expect((await callAll(listChecks()))[500]).toContain('POST /v1/metered/session-risk')
  await seedCorpus(stack.admin)
})

test('with a wrong method', SLOW, () => expectAll(405, contract.endpoints, { method: 'PATCH' }))

test('without credentials', SLOW, async () => {
  await expectAll(401, withAccess('key', 'agent-key', 'subscription', 'admin'), { key: null })
  await expectAll(401, withAccess('optional-key'), { key: 'wrong' })
  await expectAll(402, withAccess('x402'), { key: null })
})

test('with a body that is not JSON', SLOW, async () => {
  const takesJson = select((endpoint) => endpoint.requestBody && endpoint['x-access'] !== 'x402')
  await expectAll(400, takesJson, { body: '{' })
})

test('without funds or a subscription', SLOW, async () => {
  const { key } = await stack.createCustomer({ credits_usd: 0 })
  const refusable = listChecks().filter((endpoint) => endpoint['x-access'] === 'key')
  await expectAll(402, refusable, { key })
  await expectAll(403, withAccess('subscription'), { key })
})

test('with ids that name nothing', SLOW, async () => {
  const statuses = await callAll(select(({ path }) => path.includes('{')))
  expect(Object.keys(statuses).filter((status) => Number(status) < 400)).toEqual([])
})

test('with its example, every route succeeds', SLOW, async () => {
  await registerReceiver(stack, customer)
  const fixtures = await makeFixtures(stack, customer)
  const free = select((endpoint) => endpoint['x-access'] !== 'x402')
  const { 200: _, ...others } = await callAll(free, fixtures)
  const refusing = free.filter(({ responses }) => !responses[200]).map(label)
  const failed = Object.values(others).flat()
  expect(failed.filter((name) => !refusing.includes(name))).toEqual([])
})

test('paid over x402, every route succeeds', SLOW, async () => {
  for (const endpoint of withAccess('x402'))
    await expectAll(200, [endpoint], { key: null, send: (await createWallet(chains)).fetch })
})

test('the refusals of single routes', async () => {
  const at = (wanted: string) => select(({ path }) => path === wanted)
  await expectAll(503, at('/v1/metered/sim-swap'), { body: JSON.stringify({ phone: cast.silentPhone }) })
  const content = 'a'.repeat(2 ** 20 + 1)
  await expectAll(413, at('/v1/metered/secret-scan-text'), { body: JSON.stringify({ content }) })
  await expectAll(406, at('/taxii2'), { headers: { accept: 'text/html' } })
  await expectAll(415, at('/mcp'), { headers: { 'content-type': 'text/plain' } })
  await expectAll(202, at('/mcp'), { body: JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' }) })
  await expectAll(404, at('/v1/account/keys/revoke'))
})

test('every event fits its schema', SLOW, async () => {
  const owner = await stack.createCustomer()
  const receiver = await registerReceiver(stack, owner)
  await owner.post('/v1/webhook/test')
  await owner.check('breach', { email: cast.exposedEmail })
  await owner.check('scan-url', { url: cast.badUrl })
  await owner.check('asset-intel', { action: 'register', assets: ['watched.example'] })
  const request = { checks: ['breach'], subjects: [cast.cleanEmail], monthly_limit_usd: 0.2 }
  const { watch_id } = (await owner.post('/v1/watches/create', request)).data
  await eventually(async () => (await owner.post('/v1/watches/get', { watch_id })).data.runs).toBe(1)
  await owner.post('/v1/watches/update', { watch_id, add: [cast.exposedEmail, 'other@example.org'] })
  const load = (kind: string, record: object) =>
    stack.admin('corpus/import', { kind, source: 'new', records: [record] })
  await load('indicator', { value: 'https://watched.example/x' })
  await load('victim', { domain: 'watched.example', group: 'ExampleLocker', discovered: new Date().toISOString() })

  await eventually(async () => {
    await stack.runScheduled()
    return new Set(receiver.events().map(({ type }) => type))
  }).toEqual(new Set(NOTICE_TYPES))
  for (const event of receiver.events()) {
    const { schema } = contract.document.webhooks[event.type]?.post.requestBody?.content['application/json'] ?? {}
    expect(contract.findSchemaFaults(schema, event), event.type).toEqual([])
  }
})

// Last, because a provider that throttles us is left alone for a while.
test.for([
  [401, 502],
  [429, 429],
] as const)('when every provider answers %i', SLOW, async ([fault, status]) => {
  const checks = [...listChecks(), ...withAccess('optional-key')]
  const attempt = { headers: { 'cache-control': 'no-cache' } }
  for (const source of Object.keys(providers)) stack.simulator.fail(source, fault)
  expect((await callAll(checks, attempt))[status]).toContain('POST /v1/metered/breach')
})
