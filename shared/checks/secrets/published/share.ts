import type { Share } from '../../../egress/egress.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import type { Unanswered } from '../../../verdicts/reading.ts'
import type { SourceName } from './source.ts'

/** For six domains and six sources, this stays within an invocation's 10,000 subrequests. */
const MOST_REQUESTS = 220
const MOST_TIMEOUTS = 2

/**
 * What the search of one source for one domain may use. No source or domain can hold all six connections, and the
 * search stops once it is throttled, keeps timing out or has sent its share of requests.
 */
export function createSearchShare(domain: string, source: SourceName, isOnlyDomain: boolean): Share {
  const amongOthers = [
    { name: domain, width: 4 },
    { name: `${domain} ${source}`, width: 1 },
  ]
  let requests = 0
  let timeouts = 0
  let objection: Unanswered | undefined
  return {
    getLanes: () => [{ name: source, width: 2 }, ...(isOnlyDomain ? [] : amongOthers)],
    findObjection: () => objection,
    note(reading) {
      const isStuck = reading.status === 'timeout' && ++timeouts >= MOST_TIMEOUTS
      if (!reading.ok && (isStuck || reading.status === 'rate_limited')) objection = reading
      if (++requests >= MOST_REQUESTS) objection ??= leftUnread(source)
    },
  }
}
