import { expect, test } from 'vitest'
import { planKeys } from './key-plan.ts'
import { toKeyRecord } from './key-record.ts'

const recordOf = (current: string, ...others: string[]) => toKeyRecord({ current, others }, true)

test('without a key, the Workers keep theirs', () => {
  const situation = { record: recordOf('old'), isDeployed: true }
  expect(planKeys({ ...situation, settings: {} })).toEqual([])
  expect(() => planKeys({ ...situation, settings: { DATA_KEY_PREVIOUS: 'old' } })).toThrow('Set DATA_KEY too')
})

test('a deployed key that is not on record gives way only when told to', () => {
  const situation = { settings: { DATA_KEY: 'mine' }, record: null, isDeployed: true }
  expect(() => planKeys(situation)).toThrow('--adopt-data-key')
  expect(planKeys({ ...situation, adopt: true })).toEqual([{ current: 'mine', others: [] }])
})

test('an earlier key is given up only when told to', () => {
  const situation = { settings: { DATA_KEY: 'new' }, record: recordOf('new', 'old'), isDeployed: true }
  expect(() => planKeys(situation)).toThrow('--retire-data-keys')
  expect(planKeys({ ...situation, retire: true })).toEqual([{ current: 'new', others: [] }])
})

test('a second rotation keeps both earlier keys readable throughout', () => {
  const settings = { DATA_KEY: 'third', DATA_KEY_PREVIOUS: 'second, first,third' }
  expect(planKeys({ settings, record: recordOf('second', 'first'), isDeployed: true })).toEqual([
    { current: 'second', others: ['third', 'first'] },
    { current: 'third', others: ['second', 'first'] },
  ])
})
