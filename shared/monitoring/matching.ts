import { chunk } from '../platform/chunk.ts'
import type { Env } from '../platform/env.ts'
import { SECOND } from '../platform/time.ts'
import { insertNotices, requestRelay } from '../webhooks/notices.ts'
import { type Alerts, findExposureAlerts, findIndicatorAlerts } from './alerts.ts'
import { type Part, type Positions, readHeads } from './walks.ts'

const INDICATOR_PAGE = 1000
/** As many as one import holds, which then raises one alert for an asset. */
const EXPOSURE_PAGE = 5000
const NOTICES_PER_STATEMENT = 100
/** A round that has not ended by then is taken to have died with its invocation. */
const LONGEST_ROUND = 20 * SECOND

/** This isolate's round in progress. It only spares repeated work: the cursors keep rounds that overlap correct. */
let current: { startedAt: number; isWantedAgain: boolean } | null = null

/** Matches one page of each kind of new record. The rest goes to the back of the queue, so that metering gets its turn. */
export async function matchNewRecords(env: Env<'ACCOUNTS' | 'CORPUS' | 'JOBS'>): Promise<void> {
  if (current && Date.now() - current.startedAt < LONGEST_ROUND) {
    current.isWantedAgain = true
    return
  }
  const round = { startedAt: Date.now(), isWantedAgain: false }
  current = round
  const isBehind = await matchRound(env).finally(() => {
    current = null
  })
  if (isBehind || round.isWantedAgain) await env.JOBS.send({ type: 'corpus.changed' })
}

/** Returns whether records are left. */
async function matchRound(env: Env<'ACCOUNTS' | 'CORPUS' | 'JOBS'>): Promise<boolean> {
  // The heads come first: an asset that is registered after this finds what is skipped here in its own answer.
  const heads = await readHeads(env)
  const { results } = await env.ACCOUNTS.prepare(
    `SELECT part, position, EXISTS (
       SELECT 1 FROM accounts WHERE wants_notices AND EXISTS (SELECT 1 FROM assets WHERE account_id = accounts.id)
     ) AS isWatched FROM match_cursors`,
  ).all<Cursor>()
  const behind = results.filter(({ part, position }) => position < heads[part])
  return (await Promise.all(behind.map((cursor) => advance(env, cursor, heads)))).includes(true)
}

interface Cursor {
  part: Part
  position: number
  isWatched: number
}

async function advance(
  env: Env<'ACCOUNTS' | 'CORPUS' | 'JOBS'>,
  { part, position, isWatched }: Cursor,
  heads: Positions,
): Promise<boolean> {
  const page = isWatched ? await findAlerts(env, part, position) : { notices: [], statements: [], cursor: heads[part] }
  // If another round has moved the cursor, the null breaks a constraint, and that undoes this whole commit.
  const move = env.ACCOUNTS.prepare('UPDATE match_cursors SET position = iif(position = ?, ?, NULL) WHERE part = ?')
  try {
    await env.ACCOUNTS.batch([
      move.bind(position, page.cursor, part),
      ...page.statements,
      ...chunk(page.notices, NOTICES_PER_STATEMENT).map((notices) => insertNotices(env, notices)),
    ])
  } catch (error) {
    if (String(error).includes('match_cursors.position')) return true
    throw error
  }
  if (page.notices.length > 0) await requestRelay(env)
  return page.cursor < heads[part]
}

/** Takes a smaller page for as long as one concerns too many assets. */
async function findAlerts(env: Env<'ACCOUNTS' | 'CORPUS'>, part: Part, after: number): Promise<Alerts> {
  for (let limit = part === 'indicators' ? INDICATOR_PAGE : EXPOSURE_PAGE; ; limit = Math.ceil(limit / 4)) {
    const alerts = await (part === 'indicators'
      ? findIndicatorAlerts(env, after, limit)
      : findExposureAlerts(env, part, after, limit))
    if (alerts) return alerts
  }
}
