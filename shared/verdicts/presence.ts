import type { Reading } from './reading.ts'

/** Whether a source lists the subject. Null where it did not answer, and for a miss in stale data. */
export function getPresence<T>(reading: Reading<T>, isHit: (value: T) => boolean): boolean | null {
  if (reading.ok && isHit(reading.value)) return true
  return reading.status === 'ok' ? false : null
}
