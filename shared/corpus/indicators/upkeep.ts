import type { Env } from '../../platform/env.ts'
import { DAY } from '../../platform/time.ts'
import { NEVER } from '../rows.ts'
import { ENDED_RETENTION, settlePublications } from './publish.ts'

const STEP = 5000
const ARRIVAL_RETENTION = 7 * DAY

const NEXT_SIGHTINGS = `SELECT indicator_id FROM sightings WHERE source = ?1 AND indicator_id > ?2
  ORDER BY indicator_id LIMIT ${STEP}`

/**
 * One step of delisting what `source` has not written since `since`, the start (epoch ms) of a snapshot that was read
 * to its end. Begin with cursor 0, and go on with the cursor returned until that is null.
 */
export async function delistMissing(
  env: Env<'CORPUS'>,
  source: string,
  since: number,
  cursor: number,
): Promise<number | null> {
  const now = Date.now()
  const [step] = await env.CORPUS.batch<{ size: number; last: number }>([
    env.CORPUS.prepare(`SELECT count(*) AS size, max(indicator_id) AS last FROM (${NEXT_SIGHTINGS})`).bind(
      source,
      cursor,
    ),
    env.CORPUS.prepare(
      `UPDATE sightings SET expires_at = ?4
      WHERE source = ?1 AND indicator_id IN (${NEXT_SIGHTINGS}) AND written_at < ?3 AND expires_at > ?4`,
    ).bind(source, cursor, since, now),
    ...settlePublications(env, now),
  ])
  const { size = 0, last = null } = step?.results[0] ?? {}
  return size < STEP ? null : last
}

const DUE = `FROM publications WHERE due_at <= ?1 ORDER BY due_at LIMIT ${STEP}`

/** A bounded round of upkeep: ends or renews the publications that are due, and drops what ended long ago. */
export async function maintainCorpus(env: Env<'CORPUS'>): Promise<void> {
  const now = Date.now()
  const at = (time: number, sql: string) => env.CORPUS.prepare(sql).bind(time)
  await env.CORPUS.batch([
    at(now, `INSERT OR IGNORE INTO unsettled SELECT indicator_id ${DUE}`),
    at(now, `DELETE FROM publications WHERE added_at IN (SELECT added_at ${DUE}) AND NOT live`),
    at(
      now - ENDED_RETENTION,
      `DELETE FROM sightings WHERE (indicator_id, source) IN (
        SELECT indicator_id, source FROM sightings WHERE expires_at < ${NEVER} AND expires_at < ?1 LIMIT ${STEP})`,
    ),
    ...settlePublications(env, now),
    at(
      now - ARRIVAL_RETENTION,
      `DELETE FROM arrivals WHERE seq < (SELECT min(seq) FROM arrivals) + ${STEP} AND arrived_at < ?1`,
    ),
  ])
}
