import { expect, test } from 'vitest'
import { getRestraints } from './restraints.ts'

const NOW = 1000
const free = (calls: number, ago = 0) => ({ minute: NOW - ago, source: 'twilio' as const, calls })
const verdicts = (calls: number) => ({ minute: NOW, source: null, calls })

test('one free call restrains nothing, and two move a party among the unpaid', () => {
  expect(getRestraints([free(1)], NOW)).toBeUndefined()
  expect(getRestraints([free(19)], NOW)).toEqual({ barred: {}, unpaid: ['twilio'] })
})

test('twenty bar that provider alone, and each verdict allows one more', () => {
  expect(getRestraints([free(20), { ...free(19), source: 'hibp' }], NOW)?.barred).toEqual({ twilio: 3600 })
  expect(getRestraints([free(24), verdicts(5)], NOW)?.barred).toEqual({})
  expect(getRestraints([free(25), verdicts(5)], NOW)?.barred).toEqual({ twilio: 3600 })
  expect(getRestraints([free(500), verdicts(499)], NOW)).toBeUndefined()
})

test('the bar lasts until enough calls have left the hour', () => {
  expect(getRestraints([free(19), free(1, 50), free(2, 55)], NOW)?.barred).toEqual({ twilio: 600 })
})
