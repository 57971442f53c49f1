// Days cannot pass inside workerd, so what depends on them runs here, on Node's SQLite and a fake clock.
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DAY, HOUR } from '../platform/time.ts'
import { randomHex } from '../platform/vault.ts'
import { DeliveryLog } from './delivery-log.ts'

function createLog() {
  vi.setSystemTime(0)
  onTestFinished(() => void vi.useRealTimers())
  const database = new DatabaseSync(':memory:')
  const exec = (query: string, ...values: any[]) => {
    if (query.includes('CREATE')) return database.exec(query)
    const rows = database.prepare(query).all(...values)
    return Object.assign(rows, { one: () => rows[0], toArray: () => rows })
  }
  const log = new DeliveryLog({ exec } as unknown as SqlStorage, { DATA_KEY: randomHex(32) })
  log.add({ id: 'one', type: 'test', body: '{}' }, 0)
  const fail = () => log.record('one', { at: Date.now(), status: 500, error: 'Refused' })
  const failUntil = (end: number) => {
    for (let at = log.get('one').nextAt; at !== null && at < end; at = log.get('one').nextAt) {
      vi.setSystemTime(at)
      fail()
    }
  }
  return { log, fail, failUntil }
}

test('an event is pending after a day, failed after three, replayable, and gone after seven', () => {
  const { log, fail, failUntil } = createLog()
  failUntil(DAY)
  expect(log.get('one').status).toBe('pending')
  failUntil(3 * DAY)
  expect(log.get('one')).toMatchObject({ status: 'failed', nextAt: null })
  expect(log.getNextDueTime()).toBe(7 * DAY)

  expect(log.restart(undefined)).toBe(1)
  fail()
  log.removeExpired()
  expect(log.get('one').status).toBe('pending')

  vi.setSystemTime(7 * DAY)
  log.removeExpired()
  expect(log.getNextDueTime()).toBeNull()
})

test('successes bring a waiting event forward, but not for ever', () => {
  const { log, fail, failUntil } = createLog()
  failUntil(HOUR)
  expect(log.listDue(6)).toEqual([])
  const due = Array.from({ length: 6 }, () => {
    log.hurry()
    const { length } = log.listDue(6)
    fail()
    return length
  })
  expect(due).toEqual([1, 1, 1, 1, 1, 0])
})

test('an attempt that fails after its event was cancelled does not revive it', () => {
  const { log, fail } = createLog()
  log.cancelPending()
  fail()
  expect(log.get('one')).toMatchObject({ status: 'cancelled', nextAt: null, attempts: 1 })
})
