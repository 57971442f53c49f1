import { expect, test } from 'vitest'
import { rate } from './scoring.ts'
import { weights } from './weights.ts'

const worth = (weight: number) => [{ signal: 'any', weight, detail: '' }]

test.each(Object.entries(weights))('the %s weights add up to 100', (_name, table) => {
  expect(Object.values<number>(table).reduce((sum, weight) => sum + weight)).toBe(100)
})

test.each([
  [1, 'MEDIUM', 'B', 'MEDIUM', null],
  [19, 'MEDIUM', 'B', 'MEDIUM', null],
  [20, 'MEDIUM', 'C', 'MEDIUM', 'C'],
  [30, 'HIGH', 'D', 'HIGH', 'D'],
  [60, 'CRITICAL', 'F', 'CRITICAL', 'F'],
])('%i points are %s (%s), and when degraded %s (%s)', (score, level, grade, degradedLevel, degradedGrade) => {
  expect(rate(worth(score), false)).toMatchObject({ score, level, grade })
  expect(rate(worth(score), true)).toMatchObject({ score, level: degradedLevel, grade: degradedGrade })
})

test('nothing found is 0, or when degraded no score at all', () => {
  expect(rate([], false)).toMatchObject({ score: 0, level: 'LOW', grade: 'A' })
  expect(rate([], true)).toMatchObject({ score: null, level: 'UNKNOWN', grade: null })
})
