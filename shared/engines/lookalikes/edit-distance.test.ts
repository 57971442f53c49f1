import { expect, test } from 'vitest'
import { getEditDistance } from './edit-distance.ts'

test.each([
  ['example', 'example', 0],
  ['example', 'exmple', 1],
  ['example', 'examplle', 1],
  ['example', 'exanple', 1],
  ['example', 'xeample', 1],
  ['example', 'xeampel', 2],
  ['kitten', 'sitting', 3],
  ['', 'abc', 3],
])('%s is %s with %i edits', (a, b, edits) => {
  expect(getEditDistance(a, b)).toBe(edits)
  expect(getEditDistance(b, a)).toBe(edits)
  expect(getEditDistance(a, b, 1)).toBe(Math.min(edits, 2))
})
