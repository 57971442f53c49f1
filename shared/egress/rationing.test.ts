import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getWait, type Spend } from './rationing.ts'

const MINUTE = 60_000
const limits = [{ requests: 20, windowMs: MINUTE }]

function burst(spends: Spend[], party: string, { unpaid = false, at = 0, waiting = 0 } = {}) {
  let passed = 0
  for (; getWait({ at, party, unpaid }, spends, limits, waiting) === 0; passed++) spends.push({ at, party, unpaid })
  return passed
}

test('one account leaves the last fifth to others', () => {
  const spends: Spend[] = []
  expect([burst(spends, 'a'), burst(spends, 'b'), burst(spends, 'c'), burst(spends, 'd')]).toEqual([16, 2, 2, 0])
})

test('unpaid callers get a fifth between them, and none of the reserve', () => {
  const spends: Spend[] = []
  expect([burst(spends, 'x', { unpaid: true }), burst(spends, 'y', { unpaid: true }), burst(spends, 'a')]).toEqual([
    4, 0, 12,
  ])
  const late: Spend[] = []
  expect([burst(late, 'a'), burst(late, 'x', { unpaid: true })]).toEqual([16, 0])
})

test('while another account waits, each gets half', () => {
  expect(burst([], 'a', { waiting: 1 })).toBe(10)
})

test('no window ever holds more than the limit, and the wait that is given is enough', async () => {
  const requests = fc.array(fc.record({ gap: fc.nat(9000), party: fc.constantFrom('a', 'b', 'c', 'x') }), {
    maxLength: 200,
    size: 'max',
  })
  await fc.assert(
    fc.property(requests, fc.integer({ min: 1, max: 12 }), (wanted, size) => {
      const limit = [{ requests: size, windowMs: MINUTE }]
      const spends: Spend[] = []
      let at = 0
      for (const { gap, party } of wanted) {
        at += gap
        const spend = { at, party, unpaid: party === 'x' }
        const wait = getWait(spend, spends, limit, 0)
        if (wait === 0) spends.push(spend)
        else expect(getWait({ ...spend, at: at + wait }, spends, limit, 0)).toBe(0)
        expect(spends.filter((one) => one.at > at - MINUTE).length).toBeLessThanOrEqual(size)
      }
    }),
    { seed: 1, numRuns: 50 },
  )
})
