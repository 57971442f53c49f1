import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { Refusal } from '../platform/errors.ts'
import { createApp } from './app.ts'
import { succeed } from './envelope.ts'
import { defineOperation } from './operation.ts'
import { createReader } from './parameters.ts'

const logs: string[] = []
beforeEach(() => {
  logs.length = 0
  for (const level of ['log', 'error'] as const) vi.spyOn(console, level).mockImplementation((line) => logs.push(line))
})
afterEach(() => vi.restoreAllMocks())

const route = (path: string, handle: (c: any) => any): any => ({ methods: ['GET'], path, access: 'public', handle })
const echo = (path: string, access: any) =>
  defineOperation({
    path,
    access,
    summary: '',
    input: z.object({ n: z.int().default(0) }),
    output: z.object({ n: z.int() }),
    example: {},
    bodyLimit: { bytes: 1024 },
    run: async (input) => input,
  })
const readQuery = createReader('query', z.object({ limit: z.string().max(2) }))
const readPath = createReader('param', z.object({ id: z.string() }))
const readHeaders = createReader('header', z.object({ 'X-Tag': z.string().max(3).optional() }))

const app = createApp([
  echo('/echo', 'public'),
  echo('/keyed', 'key'),
  echo('/admin', 'admin'),
  route('/items/:id', async (c) =>
    succeed({ ...(await readPath(c)), ...(await readQuery(c)), ...(await readHeaders(c)) }),
  ),
  route('/crash', () => Promise.reject(new Error('pat@example.com'))),
  route('/busy', (c) => {
    c.set('replyHeaders', { 'x-extra': 'kept' })
    throw new Refusal('rate_limited', 'Wait.', { retryAfter: 7 })
  }),
])

async function send(path: string, init: RequestInit = {}) {
  const response = await app.fetch(
    new Request(`https://api.example${path}`, init),
    { ADMIN_TOKEN: 'token' } as any,
    {} as any,
  )
  return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.json() }
}
const post = (path: string, body?: string, headers = {}) => send(path, { method: 'POST', body, headers })

test.each([
  ['/nowhere', 'PUT', 404, 'not_found'],
  ['/keyed', 'PUT', 405, 'method_not_allowed'],
  ['/keyed', 'POST', 401, 'invalid_key'],
  ['/admin', 'POST', 401, 'invalid_key'],
  ['/echo', 'POST', 400, 'invalid_request'],
])('a broken body sent to %s by %s is refused with %i', async (path, method, status, code) => {
  expect(await send(path, { method, body: '{' })).toMatchObject({
    status,
    headers: { 'x-request-id': expect.any(String), ...(status === 405 && { allow: 'POST' }) },
    body: { ok: false, code, retryable: false },
  })
})

test('no body is an empty object, and a byte-order mark or an unknown field does no harm', async () => {
  expect((await post('/echo')).body).toEqual({ ok: true, data: { n: 0 } })
  expect((await post('/admin', '\ufeff{"n":2,"x":1}', { authorization: 'bearer token' })).body.data).toEqual({ n: 2 })
})

test('a body past its limit names the limit', async () => {
  expect(await post('/echo', ' '.repeat(1025))).toMatchObject({
    status: 400,
    body: { code: 'too_large', error: expect.stringContaining('1 KiB') },
  })
})

test('the path, the query and the headers are read through their schemas', async () => {
  const { body } = await send('/items/a%20b?limit=10', { headers: { 'x-tag': 'abc' } })
  expect(body.data).toEqual({ id: 'a b', limit: '10', 'X-Tag': 'abc' })
  expect((await send('/items/a')).body).toMatchObject({ code: 'invalid_request', error: 'limit is required.' })
  const tooLong = await send('/items/a?limit=1', { headers: { 'x-tag': 'abcd' } })
  expect(tooLong.body.error).toBe('X-Tag may hold at most 3 characters.')
})

test("a refusal keeps its wait and the route's headers", async () => {
  expect(await send('/busy')).toMatchObject({
    status: 429,
    headers: { 'retry-after': '7', 'x-extra': 'kept' },
    body: { retryable: true },
  })
})

test("neither an exception's text nor a path reaches the caller or the log", async () => {
  const crash = await send('/crash')
  await send('/items/capability?limit=1')
  expect(crash).toMatchObject({ status: 500, body: { code: 'internal', retryable: true } })
  expect(logs.map((line) => JSON.parse(line))).toMatchObject([
    { event: 'request.failed', request_id: crash.headers['x-request-id'] },
    { event: 'request', status: 500 },
    { event: 'request', route: '/items/:id' },
  ])
  expect(JSON.stringify([crash, logs])).not.toMatch(/pat@|capability/)
})
