import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { sleep } from '../platform/time.ts'
import { createScheduler, NotYet } from './scheduler.ts'

beforeEach(() => vi.useFakeTimers({ now: 0 }))
afterEach(() => vi.useRealTimers())

/** Runs requests that each take 100 ms, and gives the time at which each began. */
async function getStarts(connections: number, requests: { source: string; lanes?: any[] }[]) {
  const scheduler = createScheduler(connections)
  const starts = requests.map(({ source, lanes = [] }) =>
    scheduler.run(source, lanes, async () => {
      const start = Date.now()
      await sleep(100)
      return start
    }),
  )
  await vi.runAllTimersAsync()
  return Promise.all(starts)
}

const from = (sources: string) => [...sources].map((source) => ({ source }))

test('no more run at once than there are connections, in the order of arrival', async () => {
  expect(await getStarts(2, from('aaaaa'))).toEqual([0, 0, 100, 100, 200])
})

test('a free connection goes to the source that holds the fewest', async () => {
  expect(await getStarts(2, from('aaaaab'))).toEqual([0, 0, 100, 200, 200, 100])
})

test('a full lane holds up nobody outside it', async () => {
  const narrow = { source: 'a', lanes: [{ name: 'host', width: 1 }] }
  expect(await getStarts(2, [narrow, narrow, narrow, { source: 'a' }])).toEqual([0, 100, 200, 0])
})

test('waiting for a budget holds no connection, and keeps the order', async () => {
  const scheduler = createScheduler(6)
  let nextAt = 1000
  const paced = async () => {
    if (Date.now() < nextAt) return new NotYet(nextAt - Date.now())
    nextAt += 1000
    return Date.now()
  }
  const waiting = Array.from({ length: 8 }, () => scheduler.run('tonapi', [], paced))
  const other = scheduler.run('goplus', [], async () => Date.now())
  await vi.runAllTimersAsync()
  expect(await other).toBe(0)
  expect(await Promise.all(waiting)).toEqual([1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000])
})

test('a task that throws frees its connection', async () => {
  const scheduler = createScheduler(1)
  await expect(scheduler.run('a', [], () => Promise.reject(new Error('Broken')))).rejects.toThrow('Broken')
  expect(await scheduler.run('a', [], async () => 'ran')).toBe('ran')
})
