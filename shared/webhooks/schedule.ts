import { DAY, HOUR, SECOND } from '../platform/time.ts'

/** How long the log keeps an event, and the outbox one that nothing took. */
export const RETENTION: number = 7 * DAY

const RETRY_PERIOD = 2 * DAY
const SHORTEST_GAP = 2 * SECOND
const LONGEST_GAP = 2 * HOUR

/**
 * When to try again after a failure, or null to give up. The gap follows the time since the first attempt and not
 * their number, so extra attempts never shorten the period, and a receiver that was down for a minute waits seconds.
 */
export function getRetryTime(firstAttemptAt: number, now: number): number | null {
  const age = now - firstAttemptAt
  if (age >= RETRY_PERIOD) return null
  return now + Math.min(Math.max(SHORTEST_GAP, Math.round(age / 2)), LONGEST_GAP)
}
