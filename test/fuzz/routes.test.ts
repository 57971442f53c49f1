// Every route against valid, nearly valid and malformed requests, made from its own description.
import * as fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { encodeHeader } from '../../shared/billing/x402/payment.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { recordKinds, recordSchemas } from '../../shared/corpus/records.ts'
import type { Route } from '../../shared/http/route.ts'
import { demoBranding, renderParcelKit } from '../../simulator/kits.ts'
import { startTcpResolver } from '../../simulator/tcp-resolver.ts'
import { publicRoutes } from '../../site/reference/routes.ts'
import { useStack } from '../support/use-stack.ts'
import { damageBytes, damageJson, damageText, stretch, stretchOf } from './damage.ts'
import { fromSchema } from './from-schema.ts'
import { runs, TIMEOUT as timeout } from './runs.ts'
import { payments } from './samples.ts'
import { admit, EVERY_FEATURE, expectNoException } from './service.ts'
import { anyJson, text } from './values.ts'

const resolver = await startTcpResolver()
afterAll(() => resolver.stop())
const stack = useStack({ seed: true, settings: { ...EVERY_FEATURE, DNS_TCP: resolver.address } })

/** Values that no schema can know, by the name of their field or path parameter. */
const known: Record<string, string> = { collection: 'iocs' }
beforeAll(async () => {
  known.customer_id = (await stack.createCustomer()).id
})

const READ_HEADERS = ['idempotency-key', 'cache-control', 'content-type', 'accept', 'origin', 'cf-connecting-ip']
const toUrlPart = (value: string) => encodeURIComponent(value.toWellFormed().slice(0, 500))
const toHeader = (value: string) => value.replace(/[^ -~\xa0-\xff]/g, '').slice(0, 500)
const toJson = (value: unknown) => JSON.stringify(value)

function bodyOf({ schema, example }: NonNullable<Route['body']>): fc.Arbitrary<string | Uint8Array> {
  const sound = Object.fromEntries(Object.entries(example as object).map(([name, one]) => [name, known[name] ?? one]))
  const valid = fromSchema(schema, sound)
  const malformed = fc.oneof(
    damageText(fc.constant(toJson(sound))),
    damageBytes(fc.constant(Buffer.from(toJson(sound)))),
    anyJson.map(toJson),
  )
  return fc.oneof(
    { arbitrary: valid.map(toJson), weight: 3 },
    { arbitrary: damageJson(fc.oneof(fc.constant(sound), valid)).map(toJson), weight: 3 },
    malformed,
  )
}

function pathOf({ path, query }: Route): fc.Arbitrary<string> {
  const segments = path.split('/').map((segment) => {
    if (!segment.startsWith(':')) return fc.constant(segment)
    // With its ending, a value is never a dot segment, which would lead to another route.
    const odd = fc.oneof(text.map(toUrlPart), fc.constantFrom('%', '%ff', '%ed%a0%80')).map((value) => `${value}x`)
    const sound = known[segment.slice(1)]
    return sound ? fc.oneof({ arbitrary: fc.constant(sound), weight: 5 }, odd) : odd
  })
  const toQuery = (members: any) =>
    Object.entries(members)
      .map(([name, value]) => `${toUrlPart(name)}=${toUrlPart(typeof value === 'string' ? value : toJson(value))}`)
      .join('&')
  const search = query ? fromSchema(query).map(toQuery) : fc.constantFrom('', '', '%=%ff&a&a')
  return fc.tuple(fc.tuple(...segments), search).map(([parts, tail]) => `${parts.join('/')}?${tail}`)
}

function headersOf({ access }: Route): fc.Arbitrary<Record<string, string>> {
  const odd = fc.dictionary(fc.constantFrom(...READ_HEADERS), text.map(toHeader), { maxKeys: 1 })
  const paid = damageJson(fc.constantFrom(...payments)).map((value) => ({
    'x-payment': encodeHeader(value as object).slice(0, 9000),
  }))
  return fc.oneof({ arbitrary: fc.constant({}), weight: 2 }, access === 'x402' ? paid : odd)
}

/** The reply must be one that the route describes, and never a 500. */
async function expectDescribedReply(route: Route, path: string, init: RequestInit): Promise<any> {
  const response = await fetch(stack.url + path, { ...init, redirect: 'manual' })
  const body = await response.text()
  const story = `${response.status} ${body.slice(0, 500)}`
  expectNoException(stack)
  expect(response.status, story).not.toBe(500)
  const reply = route.replies[response.status]
  expect(reply, `Not described: ${story}`).toBeDefined()
  if (!response.headers.get('content-type')?.includes(reply.mediaType ?? 'json') || !/^[[{]/.test(body)) return null
  expect(reply.schema?.safeParse(JSON.parse(body)).error, story).toBeUndefined()
  return JSON.parse(body)
}

const findRoute = (path: string) => publicRoutes.find((route) => route.path.endsWith(path)) as Route

test('an MCP tool call with any arguments is never a failure of ours', { timeout }, async () => {
  const route = findRoute('/mcp')
  const headers = await admit(stack, route)
  const calls = catalogue.map(({ name, example }) => {
    return { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: example } }
  })
  const property = fc.asyncProperty(damageJson(fc.constantFrom(...calls)), async (call) => {
    await expectDescribedReply(route, route.path, { method: 'POST', headers, body: toJson(call) })
  })
  await fc.assert(property, runs('mcp', 40))
})

test('a damaged or stretched page gets a fingerprint', { timeout }, async () => {
  const route = findRoute('/metered/scamkit-fingerprint')
  const headers = await admit(stack, route)
  const page = renderParcelKit(demoBranding)
  const stretched = stretchOf(page).map((how) => stretch(how, 500_000))
  const property = fc.asyncProperty(fc.oneof(damageText(fc.constant(page)), stretched), async (html) => {
    const reply = await expectDescribedReply(route, route.path, { method: 'POST', headers, body: toJson({ html }) })
    expect(reply.data?.fingerprint_id, reply.error).toMatch(/^kit_/)
  })
  await fc.assert(property, { ...runs('pages', 14), endOnFailure: true })
})

test.for(recordKinds)('each %s record of an import is taken or rejected by itself', { timeout }, async (kind) => {
  const valid = fromSchema(recordSchemas[kind])
  const records = fc.array(fc.oneof(valid, damageJson(valid)), { minLength: 100, maxLength: 100 })
  const property = fc.asyncProperty(records, async (records) => {
    const { imported, rejected } = await stack.admin('corpus/import', { kind, source: 'fuzz', records })
    expect(imported + rejected.length).toBe(records.length)
  })
  await fc.assert(property, { ...runs(kind, 3), endOnFailure: true })
})

// The operator's come last, because they may erase what the others read.
const operations = publicRoutes
  .toSorted((a, b) => Number(a.access === 'admin') - Number(b.access === 'admin'))
  .flatMap((route) => route.methods.map((method) => [method, route.path, route] as const))

test.for(operations)('%s %s', { timeout }, async ([method, , route]) => {
  const admitted = await admit(stack, route)
  const body = route.body && method !== 'GET' ? bodyOf(route.body) : fc.constant(undefined)
  const property = fc.asyncProperty(pathOf(route), headersOf(route), body, async (path, headers, body) => {
    await expectDescribedReply(route, path, { method, headers: { ...admitted, ...headers }, body })
  })
  // A paid route shares its schema with a metered one, and a sweep of lookalikes is thousands of queries.
  const count = route.access === 'x402' || route.path.endsWith('/domain') ? 4 : 14
  await fc.assert(property, runs(method + route.path, count))
})
