import { expect, test } from 'vitest'
import * as z from 'zod'
import { boundResult } from './bound.ts'
import { toObjectSchema } from './object-schema.ts'

test('a small result is only marked as data', () => {
  const data = { found: null, items: Array.from({ length: 500 }, (_, index) => index) }
  expect(boundResult(data)).toEqual({ mcp_notice: expect.stringContaining('data'), ...data })
})

test('a large result is shortened, and says where', () => {
  const items = Array.from({ length: 5000 }, () => ({ text: 'x'.repeat(2000) }))
  const result: any = boundResult({ count: 5000, items, degraded: true })
  expect(JSON.stringify(result).length).toBeLessThanOrEqual(60_000)
  expect(result).toMatchObject({ count: 5000, degraded: true, mcp_truncated: { cut_count: result.items.length + 1 } })
  expect(result.mcp_truncated.cuts.slice(0, 2)).toEqual([
    { path: 'items', kept: result.items.length, total: 5000 },
    { path: 'items[0].text', kept: 500, total: 2000 },
  ])
})

test('a union becomes one object that accepts each alternative', () => {
  const union = z.discriminatedUnion('action', [
    z.object({ action: z.literal('add'), name: z.string() }),
    z.object({ action: z.literal('list') }),
  ])
  const schema = toObjectSchema({ ...z.toJSONSchema(union, { io: 'input' }) })
  expect(schema).not.toHaveProperty('oneOf')
  expect(schema).toMatchObject({
    type: 'object',
    required: ['action'],
    properties: { action: { anyOf: [{ const: 'add' }, { const: 'list' }] }, name: { type: 'string' } },
  })
})
