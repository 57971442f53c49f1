// One account uses every keyed route, and then another does, with all that it could know of the first. The routes come
// from the Workers' own lists, so a new one joins by itself.
import { expect, test } from 'vitest'
import * as z from 'zod'
import type { Route } from '../shared/http/route.ts'
import { publicRoutes } from '../site/reference/routes.ts'
import { driveStripe } from './cards/support.ts'
import { eventually } from './support/helpers.ts'
import { registerReceiver } from './support/receiver.ts'
import type { Customer } from './support/stack.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack({ seed: true })

const keyedRoutes = publicRoutes.filter(({ access }) => !['public', 'admin', 'x402'].includes(access))

const ASSET = 'private-asset.example'
const SCAN_ID = /scan_[0-9a-f]{40}/g
const PRIVATE_IDS = new RegExp(`${SCAN_ID.source}|(acct|key|evt|rs_live|cs_test|bps)_[0-9a-f]{8,}|whsec_[^"]+`, 'g')
/** The fields by which a request could name something that an account owns. */
const NAMES_A_THING = /(^|_)(id|key|cursor)$/

const callTool = (name: string, input: object) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: input },
})
const assetRequests = ['list', 'sweep', 'remove'].flatMap((action) => [{ action }, { action, assets: [ASSET] }])

/** Requests that a route's example and its fields do not lead to. */
const further: Record<string, object[]> = {
  '/v1/metered/asset-intel': assetRequests,
  '/mcp': assetRequests.map((input) => callTool('asset-intel', input)),
  '/v1/webhook/configure': [{ webhook_url: '' }],
}

async function send(key: string, route: Route, body: unknown, { idempotent = false, query = '' } = {}) {
  const [method] = route.methods
  const headers = {
    'x-rs-api-key': key,
    'content-type': 'application/json',
    ...(route.path === '/mcp' && { accept: 'application/json, text/event-stream' }),
    ...(idempotent && { 'idempotency-key': route.path }),
  }
  const url = `${stack.url}${route.path.replace(':collection', 'iocs')}${query}`
  const response = await fetch(url, { method, headers, body: method === 'POST' ? JSON.stringify(body ?? {}) : null })
  return { status: response.status, headers: response.headers, text: await response.text() }
}

function listFields({ body }: Route): string[] {
  const schema = body && z.toJSONSchema(body.schema, { io: 'input', unrepresentable: 'any' })
  return [schema, ...(schema?.anyOf ?? schema?.oneOf ?? [])].flatMap((one) => Object.keys(Object(one).properties ?? {}))
}

const readLog = async (customer: Customer) => (await customer.post('/v1/webhook/deliveries', { limit: 200 })).data

/** Its rows in every table that has an account's, and what its webhook object holds. */
async function takeSnapshot(owner: Customer) {
  const select = (table: string, where: string) =>
    stack.query('ACCOUNTS', `SELECT * FROM ${table} WHERE ${where}`, owner.id)
  const snapshot: Record<string, any> = {
    account: await select('accounts', 'id = ?'),
    answers: await select('answers', 'request_id IN (SELECT id FROM ledger WHERE account_id = ?)'),
    webhook: await readLog(owner),
  }
  const owned = `SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%account_id%'`
  for (const database of ['ACCOUNTS', 'CORPUS'] as const) {
    for (const { name } of await stack.query(database, owned)) {
      snapshot[name] = await stack.query(database, `SELECT * FROM ${name} WHERE account_id = ?`, owner.id)
    }
  }
  return snapshot
}

/** Waits until the account's scans have ended and its events are delivered. */
function settle(customer: Customer, scans: number) {
  return eventually(async () => {
    const { notices, ledger, webhook } = await takeSnapshot(customer)
    const ended = webhook.deliveries.filter(({ type }: any) => type === 'analysis.completed').length
    const waiting = [...ledger, ...webhook.deliveries].filter((one) => (one.event ?? one.status) === 'pending')
    return { scans: Math.max(0, scans - ended), notices, waiting }
  }).toEqual({ scans: 0, notices: [], waiting: [] })
}

async function setUpOwner() {
  const owner = await stack.createCustomer({ plan: 'intel_999' })
  stack.simulator.serve('hooks.example.com/', () => new Response())
  const receiver = await registerReceiver(stack, owner)
  const { customer: stripeCustomer } = await driveStripe(stack).complete(owner, 'metered')
  await owner.check('asset-intel', { action: 'register', assets: [ASSET] })
  const records = [{ value: `login.${ASSET}` }]
  await stack.admin('corpus/import', { kind: 'indicator', source: 'own', records, publish: false })
  await receiver.waitFor(1)

  const replies: string[] = []
  for (const route of keyedRoutes) {
    replies.push((await send(owner.key, route, route.body?.example, { idempotent: true })).text)
  }
  await settle(owner, new Set(replies.join().match(SCAN_ID)).size)
  const moved = await registerReceiver(stack, owner)
  const snapshot = await takeSnapshot(owner)
  const [{ report_id }] = (await owner.post('/v1/report/list')).data.reports
  const { email } = await owner.info()

  const handles = [owner.id, owner.key, snapshot.api_keys[0].id, snapshot.webhook.deliveries[0].id, report_id]
  const secrets: string[] = [
    ...[...handles, email, ASSET, stripeCustomer, moved.source, moved.secret],
    ...(JSON.stringify([replies, snapshot]).replaceAll('\\"', '"').match(PRIVATE_IDS) ?? []),
    ...snapshot.ledger.map(({ id }: any) => id),
  ]
  return { owner, replies, snapshot, moved, handles: [...handles, String(snapshot.ledger.at(-1).seq + 1)], secrets }
}

test("no key can read or change another account's things, on any keyed route", { timeout: 300_000 }, async () => {
  const { owner, replies, snapshot, moved, handles, secrets } = await setUpOwner()
  for (const table of ['assets', 'reports', 'api_keys', 'ledger', 'answers', 'daily_usage', 'kit_sightings']) {
    expect(snapshot[table], table).not.toEqual([])
  }
  expect(secrets.join()).toMatch(SCAN_ID)

  const other = await stack.createCustomer({ plan: 'intel_999' })
  // A key begins with its account's id, which anyone can put in front of their own.
  const mixedKey = owner.key.slice(0, 16) + other.key.slice(16)
  const claims = { customer_id: owner.id, account_id: owner.id }
  const query = `?${new URLSearchParams(claims)}`
  const faults: string[] = []
  const watch = (where: string, text: string, sent = '') => {
    const leaked = secrets.filter((secret) => text.includes(secret) && !sent.includes(secret))
    faults.push(...new Set(leaked.map((secret) => `${where} shows ${secret}`)))
  }

  await registerReceiver(stack, other)
  for (const route of keyedRoutes) {
    const example = { ...claims, ...Object(route.body?.example) }
    const first = await send(other.key, route, route.path === '/mcp' ? route.body?.example : example, {
      idempotent: true,
      query,
    })
    watch(route.path, first.text)
    if (first.headers.has('idempotent-replayed')) faults.push(`${route.path} replays the other's answer`)
    if (route.priceUsd && first.status !== 200) faults.push(`${route.path} answers ${first.status}`)
    const observed = /"observed_at":"[^"]+"/.exec(first.text)?.[0]
    if (observed && ('email' in example || 'phone' in example) && replies.join().includes(observed)) {
      faults.push(`${route.path} tells whom the other asked about`)
    }
    const { status } = await send(mixedKey, route, example, { idempotent: true })
    if (status !== 401) faults.push(`${route.path} answers ${status} to a made-up key`)

    const named = listFields(route)
      .filter((field) => NAMES_A_THING.test(field) && route.path !== '/mcp')
      .flatMap((field) => handles.flatMap((handle) => [{ [field]: handle }, { ...example, [field]: handle }]))
    for (const body of [...named, ...(further[route.path] ?? [])]) {
      const { text } = await send(other.key, route, body)
      // A sweep repeats the names that it was sent, but must not know what is under them.
      watch(route.path, text, text.includes(`login.${ASSET}`) ? '' : JSON.stringify(body))
    }
    if (route.path === '/v1/webhook/configure') await registerReceiver(stack, other)
  }
  await settle(other, 0)
  watch('The log of deliveries', JSON.stringify(await readLog(other)))

  expect.soft(faults).toEqual([])
  expect(await takeSnapshot(owner)).toEqual(snapshot)
  expect(moved.requests()).toEqual([])
  await owner.post('/v1/webhook/test')
  expect(await moved.waitFor(1)).toMatchObject([{ type: 'test' }])
})
