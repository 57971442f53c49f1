import * as z from 'zod'
import type { Env } from '../../platform/env.ts'
import { isOff } from '../../platform/settings.ts'
import { SECOND, toIso } from '../../platform/time.ts'
import type { FeedInfo } from './feed.ts'
import { getOffReason, listFeeds } from './index.ts'
import { type FeedState, getFeedStates, INTERVALS_UNTIL_STALE, wasInterrupted } from './state.ts'

export const feedStatusSchema = z.object({
  name: z.string(),
  state: z.enum(['never', 'running', 'ok', 'failed', 'disabled']),
  reason: z.string().nullable().describe('Why the feed failed or is disabled, or what its data still lacks.'),
  last_success: z.string().nullable(),
  last_attempt: z.string().nullable(),
  next_sync: z.string().nullable(),
  interval_seconds: z.int(),
  stale: z
    .boolean()
    .describe('Misses of what it brings are no verdict: it is out of date, or its first sync has not ended well.'),
  types: z.array(z.string()).nullable().describe('The types of indicator that it brings, where that is known.'),
  records: z.int().describe('Records in the last good download.'),
  skipped: z.int().describe('Records in it that were unreadable or refused.'),
})
type FeedStatus = z.infer<typeof feedStatusSchema>

const toTime = (epochMs: number | null | undefined) => (epochMs ? toIso(epochMs) : null)

export async function getFeedStatuses(env: Env<'CORPUS' | 'JOBS'>, others: FeedInfo[]): Promise<FeedStatus[]> {
  const states = await getFeedStates(env)
  return [...listFeeds(env), ...others].map((feed) => {
    const row = states.get(feed.name)
    const offReason = getOffReason(feed, env) ?? feed.idle
    const age = row?.last_success ? Date.now() - row.last_success : 0
    const isUnfinished = row && !row.last_success && Boolean(row.error || row.attempts > 1 || row.lease)
    return {
      name: feed.name,
      ...(offReason ? { state: 'disabled' as const, reason: offReason } : describeState(row)),
      last_success: toTime(row?.last_success),
      last_attempt: toTime(row?.last_attempt),
      next_sync: offReason || isOff(env.FEED_SYNC) ? null : toTime(row?.next_at),
      interval_seconds: feed.intervalMs / SECOND,
      stale: !offReason && (isUnfinished || Boolean(row?.gap) || age > INTERVALS_UNTIL_STALE * feed.intervalMs),
      types: feed.types ?? JSON.parse(row?.types ?? 'null'),
      records: row?.records ?? 0,
      skipped: row?.skipped ?? 0,
    }
  })
}

function describeState(row: FeedState | undefined): Pick<FeedStatus, 'state' | 'reason'> {
  if (!row) return { state: 'never', reason: null }
  if (row.wanted_at !== null || row.lease_until >= Date.now()) return { state: 'running', reason: null }
  if (wasInterrupted(row)) return { state: 'failed', reason: 'The sync was interrupted, and will start again.' }
  if (row.error) return { state: 'failed', reason: row.error }
  return { state: row.last_success ? 'ok' : 'never', reason: row.gap }
}
