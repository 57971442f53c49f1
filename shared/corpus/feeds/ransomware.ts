import { DAY, HOUR, MINUTE } from '../../platform/time.ts'
import { mayUseNonCommercial } from '../../verdicts/sources.ts'
import type { FeedRequest } from './download.ts'
import { type Feed, FeedError, type FeedRun } from './feed.ts'
import { loadVictims } from './victim-posts.ts'

const LIVE = 'https://api.ransomware.live/v2'
const LIVE_PRO = 'https://api-pro.ransomware.live'
const RANSOMLOOK = 'https://www.ransomlook.io/api'

/** Months are counted from year 0. Leak sites began around this one. */
const FIRST_MONTH = 2020 * 12
/** ransomware.live allows one request a minute to each endpoint. */
const STEP_PAUSE = 1.5 * MINUTE
const TRIES_PER_MONTH = 3

export const ransomware: Feed = {
  name: 'ransomware',
  part: 'victims',
  intervalMs: 2 * HOUR,
  nonCommercial: 'partly',
  async sync(run) {
    const records = await loadFromFirst(run, listRecentRequests(run))
    const hasMore = await backFill(run)
    return { records, ...(hasMore && { continueInMs: STEP_PAUSE }) }
  },
}

function listRecentRequests({ env, name }: FeedRun): FeedRequest[] {
  const key = env.RANSOMWARE_LIVE_API_KEY
  const fallback = { url: `${RANSOMLOOK}/recent` }
  if (key) return [{ url: `${LIVE_PRO}/victims/recent`, headers: { 'x-api-key': key } }, fallback]
  return mayUseNonCommercial(name, env) ? [{ url: `${LIVE}/recentvictims` }, fallback] : [fallback]
}

function listMonthRequests({ env, name }: FeedRun, months: number): FeedRequest[] {
  const [year, month] = [Math.floor(months / 12), String((months % 12) + 1)]
  const fallback = { url: `${RANSOMLOOK}/posts/${year}/${month.padStart(2, '0')}` }
  return mayUseNonCommercial(name, env) ? [{ url: `${LIVE}/victims/${year}/${month}` }, fallback] : [fallback]
}

/** Loads the first of the requests that succeeds. */
async function loadFromFirst(run: FeedRun, requests: FeedRequest[], options = {}): Promise<number> {
  let failure: unknown
  for (const request of requests) {
    try {
      return await loadVictims(run, request, options)
    } catch (error) {
      if (!(error instanceof FeedError)) throw error
      failure ??= error
    }
  }
  throw failure
}

/** Loads one more month of history, newest first, and says whether any are left. */
async function backFill(run: FeedRun): Promise<boolean> {
  const { month, floor } = planBackFill(run)
  if (month < floor) return false
  const tries = Number(run.cursor.tries ?? 0) + 1
  const isDone = await loadFromFirst(run, listMonthRequests(run, month), { mayBeEmpty: true }).then(
    () => true,
    (error) => {
      if (!(error instanceof FeedError)) throw error
      // A month without victims can also be a 500, so one that keeps failing is passed over.
      return tries >= TRIES_PER_MONTH
    },
  )
  const next = isDone ? month - 1 : month
  Object.assign(run.cursor, { month: next, floor, tries: isDone ? 0 : tries })
  return next >= floor
}

/** The recent list reaches back only days, so after a pause the months since then are loaded again. */
function planBackFill({ cursor, startedAt }: FeedRun): { month: number; floor: number } {
  const [month, floor, syncedAt] = [Number(cursor.month), Number(cursor.floor), Number(cursor.syncedAt)]
  cursor.syncedAt = startedAt
  if (!syncedAt) return { month: toMonths(startedAt), floor: FIRST_MONTH }
  if (startedAt - syncedAt < DAY) return { month, floor }
  return { month: toMonths(startedAt), floor: month < floor ? toMonths(syncedAt) : floor }
}

function toMonths(epochMs: number): number {
  const date = new Date(epochMs)
  return date.getUTCFullYear() * 12 + date.getUTCMonth()
}
