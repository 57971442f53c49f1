// The pages that customers have had fingerprinted. Every query is by account, so none learns of another's.
import type { Fingerprint } from '../engines/kits/fingerprint.ts'
import type { Profile } from '../engines/kits/profile.ts'
import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { DAY } from '../platform/time.ts'
import { answered, type Reading, unanswered } from '../verdicts/reading.ts'

export interface Submission {
  /** Empty for a page that was sent without its address. */
  host: string
  times: number
  firstSeen: number
  lastSeen: number
  endpoints: string[]
}

export interface History {
  /** For the hosts that were seen last. */
  submissions: Submission[]
  /** Over all hosts, as is `firstSeen`. */
  times: number
  firstSeen: number | null
  profile: Profile | null
}

const KEPT = 365 * DAY
const MOST_HOSTS = 100
const OF_ONE = 'FROM kit_sightings WHERE account_id = ?1 AND fingerprint_id = ?2 AND last_seen > ?3'

const TOTALS = `SELECT coalesce(sum(times), 0) AS times, min(first_seen) AS firstSeen,
  (SELECT profile ${OF_ONE} ORDER BY last_seen DESC LIMIT 1) AS profile ${OF_ONE}`

const LIST = `SELECT host, times, first_seen AS firstSeen, last_seen AS lastSeen, endpoints ${OF_ONE}
  ORDER BY last_seen DESC LIMIT ${MOST_HOSTS}`

const ADD = `INSERT INTO kit_sightings VALUES (?1, ?2, ?3, 1, ?4, ?4, ?5, ?6)
  ON CONFLICT DO UPDATE SET times = times + 1, last_seen = ?4, endpoints = ?5, profile = ?6`

const FORGET =
  'DELETE FROM kit_sightings WHERE rowid IN (SELECT rowid FROM kit_sightings WHERE last_seen <= ? LIMIT 100)'

/** Adds a sighting and returns the history with it. A page that is too plain to match is not kept. */
export function recordSighting(
  env: Env<'CORPUS'>,
  accountId: string | null,
  { id, profile, signals }: Fingerprint,
  host: string,
): Promise<Reading<History>> {
  const now = Date.now()
  const details = [signals.exfil_endpoints, profile].map((value) => JSON.stringify(value))
  const writes = [
    env.CORPUS.prepare(FORGET).bind(now - KEPT),
    env.CORPUS.prepare(ADD).bind(accountId, id, host, now, ...details),
  ]
  return readHistory(env, accountId, id, profile ? writes : [])
}

/** A caller without an account has none. */
export async function readHistory(
  env: Env<'CORPUS'>,
  accountId: string | null,
  id: string,
  writes: D1PreparedStatement[] = [],
): Promise<Reading<History>> {
  if (!accountId) return answered('kits', { submissions: [], times: 0, firstSeen: null, profile: null })
  try {
    const reads = [TOTALS, LIST].map((sql) => env.CORPUS.prepare(sql).bind(accountId, id, Date.now() - KEPT))
    const [totals, list] = (await env.CORPUS.batch([...writes, ...reads])).slice(-2)
    const [total] = (totals?.results ?? []) as { times: number; firstSeen: number | null; profile: string | null }[]
    const rows = (list?.results ?? []) as (Omit<Submission, 'endpoints'> & { endpoints: string })[]
    return answered('kits', {
      submissions: rows.map((row) => ({ ...row, endpoints: JSON.parse(row.endpoints) })),
      times: total?.times ?? 0,
      firstSeen: total?.firstSeen ?? null,
      profile: JSON.parse(total?.profile ?? 'null'),
    })
  } catch (error) {
    logError('corpus.read_failed', error, { part: 'kits' })
    return unanswered('kits', 'failed', 'could not be read')
  }
}
