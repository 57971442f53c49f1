import { expect, test } from 'vitest'
import { getVault, randomHex } from './vault.ts'

const [oldKey, newKey] = [randomHex(32), randomHex(32)]

test('what an earlier key wrote is found and opened after a rotation', () => {
  const before = getVault({ DATA_KEY: oldKey })
  const after = getVault({ DATA_KEY: newKey, DATA_KEY_PREVIOUS: oldKey })
  expect(after.open('email', before.seal('email', 'pat@example.com'))).toBe('pat@example.com')
  expect(after.indexes('email', 'pat@example.com')).toEqual([
    after.index('email', 'pat@example.com'),
    before.index('email', 'pat@example.com'),
  ])
})

test('a sealed text opens under no other purpose or key', () => {
  const sealed = getVault({ DATA_KEY: oldKey }).seal('email', 'pat@example.com')
  expect(() => getVault({ DATA_KEY: oldKey }).open('phone', sealed)).toThrow()
  expect(() => getVault({ DATA_KEY: newKey }).open('email', sealed)).toThrow(/no longer set/)
})
