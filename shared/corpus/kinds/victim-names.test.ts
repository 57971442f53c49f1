import { expect, test } from 'vitest'
import { getDomainKeys, getTitleKeys } from './victim-names.ts'

test.each([
  ['LEAK Post ZORVANTA', 'zorvanta.com', true],
  ['Zorvanta Freight Lines, Inc.', 'mail.zorvanta-freight.co.uk', true],
  ['Société Zörvanta', 'zorvanta.fr', true],
  ['Zorvantage', 'zorvanta.com', false],
  ['Zorvanta', 'zorvanta.github.io', false],
  ['QZX', 'qzx.com', true],
  ['The Q.Z.X. Group Ltd (part 2)', 'qzx.com', true],
  ['Northern QZX Dealers', 'qzx.com', false],
  ['Files of qzx.com are out', 'qzx.com', true],
  ['Target Corporation', 'target.com', true],
  ['Our next target', 'target.com', false],
  ['Zorvanta Logistics', 'logistics.com', false],
])('%s and %s: %s', (title, domain, fits) => {
  expect(getDomainKeys(domain).some((key) => getTitleKeys(title).includes(key))).toBe(fits)
})
