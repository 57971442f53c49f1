import { expect, test } from 'vitest'
import { judge } from './judge.ts'

test.each([
  [{}, 'clean', true, false],
  [{ flagged: true }, 'flagged', true, true],
  [{ degraded: true }, 'unknown', false, false],
  [{ degraded: true, flagged: true }, 'flagged', true, true],
  [{ degraded: true, hasCompleteItem: true }, 'unknown', true, false],
  [{ inconclusive: true }, 'unknown', true, false],
  [{ inconclusive: true, degraded: true }, 'unknown', false, false],
  [{ flagged: true, silent: true }, 'flagged', true, false],
  [{ flagged: true, undelivered: true }, 'flagged', false, true],
  [{ covered: false }, 'unknown', false, false],
  [{ covered: false, inconclusive: true }, 'unknown', false, false],
  [{ covered: false, flagged: true }, 'flagged', true, true],
  [{ undelivered: true }, 'unknown', false, false],
])('%j is %s; charged: %s; announced: %s', (facts, outcome, isChargeable, isNews) => {
  expect(judge({ flagged: false, covered: true, degraded: false, consulted: [], ...facts })).toEqual({
    outcome,
    isChargeable,
    isNews,
  })
})
