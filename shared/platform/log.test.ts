import { afterEach, expect, test, vi } from 'vitest'
import { logError } from './log.ts'

afterEach(() => vi.restoreAllMocks())

function logged(error: unknown): string {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {})
  logError('failed', error)
  return spy.mock.calls[0]?.[0]
}

test.each([
  ['D1_ERROR: D1 DB is overloaded. Requests queued for too long.', 'overloaded'],
  ['D1_ERROR: D1 DB reset because its code was updated.', 'reset'],
  ['D1_ERROR: Internal error in D1 DB storage caused object to be reset.', 'reset'],
  ["D1_ERROR: D1 DB's isolate exceeded its memory limit and was reset.", 'out_of_memory'],
  ['D1_ERROR: D1 DB storage operation exceeded timeout which caused object to be reset.', 'timeout'],
  ['D1_ERROR: Network connection lost.', 'connection_lost'],
  ['D1_ERROR: CHECK constraint failed: balance >= 0: SQLITE_CONSTRAINT', 'constraint'],
  ['Too many subrequests.', 'too_many_subrequests'],
  ['Cannot read properties of undefined', 'other'],
])('"%s" is logged as %s, without the data beside it', (message, kind) => {
  const line = logged(new Error(`${message} pat@example.com`))
  expect(JSON.parse(line).error_kind).toBe(kind)
  expect(line).not.toContain('pat@')
})

test("an object's overload is read from its property", () => {
  expect(JSON.parse(logged(Object.assign(new Error(), { overloaded: true }))).error_kind).toBe('overloaded')
})
