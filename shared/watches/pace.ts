// How fast a watch works, and how long it keeps trying.
import type { Check } from '../checks/check.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../platform/time.ts'

/** An object has six connections. */
export const CALLS_AT_ONCE = 5
export const CALLS_PER_STEP = 25

/** A check that sets itself a deadline makes many requests, and gets a step of its own. */
export function isSlow(check: Check): boolean {
  return check.deadlineMs !== undefined
}

/** The pauses between the tries of a pair that gets no verdict. After the last, the run goes on without one. */
export const RETRY_DELAYS: number[] = [2 * SECOND, 10 * SECOND, 45 * SECOND]
/** A watch that repeats then tries again between its runs, so that a short outage does not cost it a week. */
export const LATE_RETRY_DELAYS: number[] = [15 * MINUTE, 3 * HOUR]

/** A check that waits for a budget asks again at least this often, and so does a watch that ran out of money. */
export const LONGEST_REST: number = 15 * MINUTE
/** Waiting for a budget is no failed try, until a check has got nothing for this long. */
export const LONGEST_STARVATION: number = 2 * DAY
