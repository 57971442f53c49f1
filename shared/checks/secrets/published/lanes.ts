import pLimit, { type LimitFunction } from 'p-limit'
import type { Egress } from '../../../egress/egress.ts'
import { leftUnread } from '../../../providers/published-files.ts'
import type { Reading, Unanswered } from '../../../verdicts/reading.ts'
import type { SourceName } from './source.ts'

/** Of an invocation's six connections. */
const PER_SOURCE = 2
const PER_DOMAIN = 4
/** For six domains and six sources, this stays within an invocation's 10,000 subrequests. */
const MOST_REQUESTS = 220
const MOST_TIMEOUTS = 2

export type GetLane = (domain: string, source: SourceName) => Egress

/**
 * Gives each pair of domain and source its own way out. No source or domain can hold every connection, and a pair
 * stops asking once it is throttled, keeps timing out or has used its share.
 */
export function createLanes(egress: Egress, domainCount: number): GetLane {
  const limits = new Map<string, LimitFunction>()
  const getLimit = (name: string, concurrency: number) => {
    const limit = limits.get(name) ?? pLimit(concurrency)
    limits.set(name, limit)
    return limit
  }

  return (domain, source) => {
    const inPair = pLimit(domainCount > 1 ? 1 : PER_SOURCE)
    const inSource = getLimit(source, PER_SOURCE)
    const inDomain = getLimit(domain, domainCount > 1 ? PER_DOMAIN : Number.POSITIVE_INFINITY)
    let requests = 0
    let timeouts = 0
    let stopped: Unanswered | undefined

    const inTurn = <T>(send: () => Promise<Reading<T>>) =>
      inPair(async () => {
        if (++requests > MOST_REQUESTS) stopped ??= leftUnread(source)
        if (stopped) return stopped
        const reading = await inDomain(() => inSource(send))
        const isStuck = reading.status === 'timeout' && ++timeouts >= MOST_TIMEOUTS
        if (!reading.ok && (isStuck || reading.status === 'rate_limited')) stopped = reading
        return reading
      })
    return {
      ...egress,
      request: (request) => inTurn(() => egress.request(request)),
      stream: (request, consume) => inTurn(() => egress.stream(request, consume)),
    }
  }
}
