import { expect, test } from 'vitest'
import { resemblesBrand } from './resemblance.ts'

test.each([
  ['example', 'myexamplestore.top', true],
  ['example', 'example.com.24.top', true],
  ['example', 'exanpie.net', true],
  ['example', 'exampie-gift.net', true],
  ['example', 'xn--exmple-cua.com', true],
  ['example', 'mail.example.com', false],
  ['example', 'sample-sale.net', false],
  ['example', 'unrelated.example', false],
  ['ibis', 'ibis-login.net', true],
  ['ibis', 'hibiscus.net', false],
])('for %s.com, %s: %s', (label, host, resembles) => {
  expect(resemblesBrand(host, { label, suffix: 'com' })).toBe(resembles)
})
