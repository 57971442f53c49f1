import { afterEach, expect, test, vi } from 'vitest'
import { HOLD_MS } from '../billing/till.ts'
import { keepHold } from './hold.ts'

afterEach(() => vi.useRealTimers())

test('a hold never lapses while its call is at work, and is left to lapse afterwards', async () => {
  vi.useFakeTimers({ now: 0 })
  let lapsesAt = HOLD_MS
  const renew = async (_: string, until: number) => {
    if (lapsesAt > Date.now()) lapsesAt = until
  }
  const hold = keepHold({ TILLS: { getByName: () => ({ renew }) } } as any, { accountId: 'acct_00' } as any)
  await vi.advanceTimersByTimeAsync(90_000)
  expect(lapsesAt).toBeGreaterThan(Date.now())
  hold.stopRenewing()
  await vi.advanceTimersByTimeAsync(HOLD_MS)
  expect(lapsesAt).toBeLessThanOrEqual(Date.now())
})
