import { expect, test } from 'vitest'
import { DAY, HOUR, SECOND } from '../platform/time.ts'
import { getRetryTime } from './schedule.ts'

test('retries start seconds apart, thin out, and end after two days', () => {
  const times: number[] = []
  for (let at: number | null = 0; at !== null; at = getRetryTime(0, at)) times.push(at)

  expect(times.slice(0, 5).map((at) => at / SECOND)).toEqual([0, 2, 4, 6, 9])
  expect(times.at(-1)).toBeGreaterThanOrEqual(2 * DAY)
  expect(times.at(-1)).toBeLessThanOrEqual(2 * DAY + 2 * HOUR)
  expect(times.length).toBeLessThan(50)
})
