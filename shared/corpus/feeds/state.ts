import type { Env } from '../../platform/env.ts'

/** A row of the `feeds` table. */
export interface FeedState {
  name: string
  wanted_at: number | null
  forced: number
  restricted: number
  lease: string | null
  lease_until: number
  next_at: number
  attempts: number
  last_attempt: number | null
  last_success: number | null
  error: string | null
  gap: string | null
  records: number
  skipped: number
  cursor: string
  part: string | null
  types: string | null
}

/** A feed is stale once it has gone this many intervals without a good sync. */
export const INTERVALS_UNTIL_STALE = 3

export async function getFeedStates(env: Env<'CORPUS'>): Promise<Map<string, FeedState>> {
  const { results } = await env.CORPUS.prepare('SELECT * FROM feeds').all<FeedState>()
  return new Map(results.map((state) => [state.name, state]))
}

/** The Worker that held the lease died before it could say how the sync ended. */
export function wasInterrupted(state: FeedState): boolean {
  return state.lease !== null && state.lease_until < Date.now()
}
