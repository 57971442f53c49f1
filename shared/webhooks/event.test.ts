import { expect, test } from 'vitest'
import { createEvent } from './event.ts'

const send = (payload: Record<string, unknown>) => createEvent({ id: 'a.b', type: 'finding', payload }, 0)

test("a payload goes as it is, under the event's id", () => {
  const { id, body } = send({ id: 'another', found: true })
  expect(id).toMatch(/^evt_[0-9a-f]{32}$/)
  expect(JSON.parse(body)).toEqual({
    type: 'finding',
    timestamp: '1970-01-01T00:00:00.000Z',
    source: 'redshank',
    payload: { id, found: true },
  })
})

test('a large finding keeps its counts and first items, and says what it lost', () => {
  const findings = Array.from({ length: 5000 }, (_, line) => ({ line, detail: 'é'.repeat(150) }))
  const { body } = send({ findings_count: 5000, findings, consulted: ['one'] })
  expect(Buffer.byteLength(body)).toBeLessThan(20_000)
  expect(JSON.parse(body).payload).toMatchObject({
    findings_count: 5000,
    findings: findings.slice(0, 50),
    consulted: ['one'],
    shortened: true,
    shortened_fields: ['findings'],
  })
})

test('a finding that no shorter list can save still says which call it was', () => {
  const wide = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`member${index}`, index]))
  const { id, body } = send({ endpoint: 'domain', request_id: 'r', degraded: true, wide })
  const about = { id, endpoint: 'domain', request_id: 'r', degraded: true }
  expect(JSON.parse(body).payload).toEqual({ ...about, shortened: true, shortened_fields: ['wide'] })
})
