import { expect, test } from 'vitest'
import { parseTlp } from './tlp.ts'

test.each([
  ['TLP:WHITE', 'clear'],
  [' tlp: Green ', 'green'],
  ['TLP_AMBER', 'amber'],
  ['TLP:AMBER+STRICT', 'amber+strict'],
  ['amber-strict', 'amber+strict'],
  ['RED', 'red'],
  ['TLP:', null],
  ['green red', null],
  ['', null],
])('%j is %s', (text, level) => {
  expect(parseTlp(text)).toBe(level)
})
