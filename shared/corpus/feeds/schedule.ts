import type { Env } from '../../platform/env.ts'
import { isOff } from '../../platform/settings.ts'
import { MINUTE } from '../../platform/time.ts'
import type { FeedInfo } from './feed.ts'
import { listEnabledFeeds } from './index.ts'
import { type FeedState, getFeedStates, wasInterrupted } from './state.ts'

declare module '../../platform/env.ts' {
  interface Bindings {
    FEED_JOBS: Queue<Job>
  }
  interface JobTypes {
    'feed.sync': { feed: string }
  }
}

/** A sync that nobody has taken up after this long has lost its message. */
const LONGEST_WAIT = MINUTE / 2

/** With `force`, the feeds forget what they knew of earlier downloads. */
export async function requestSync(
  env: Env<'CORPUS' | 'FEED_JOBS'>,
  feeds: FeedInfo[],
  { force = false } = {},
): Promise<void> {
  if (feeds.length === 0) return
  const names = feeds.map((feed) => feed.name)
  await env.CORPUS.prepare(
    `INSERT INTO feeds (name, wanted_at, forced) SELECT value, ?2, ?3 FROM json_each(?1) WHERE true
     ON CONFLICT DO UPDATE SET wanted_at = ?2, forced = max(forced, ?3)`,
  )
    .bind(JSON.stringify(names), Date.now(), Number(force))
    .run()
  await Promise.all(names.map((feed) => env.FEED_JOBS.send({ type: 'feed.sync', feed })))
}

/** Starts the feeds whose time has come, and, even with `FEED_SYNC` off, those whose sync was dropped. */
export async function startDueFeeds(env: Env<'CORPUS' | 'FEED_JOBS'>, feeds?: FeedInfo[]): Promise<void> {
  const states = await getFeedStates(env)
  const isScheduled = !isOff(env.FEED_SYNC)
  const due = listEnabledFeeds(env, feeds).filter((feed) => isDue(states.get(feed.name), isScheduled))
  await requestSync(env, due)
}

function isDue(state: FeedState | undefined, isScheduled: boolean): boolean {
  if (!state) return isScheduled
  if (state.lease_until >= Date.now()) return false
  if (state.wanted_at !== null) return state.wanted_at < Date.now() - LONGEST_WAIT
  return (isScheduled || wasInterrupted(state)) && state.next_at <= Date.now()
}
