// Walks over what is new, in commit order. A walk starts at cursor 0, and has reached the end when `more` is false.
import type { Env } from '../platform/env.ts'
import { HIT_COLUMNS, type HitRow, type IndicatorHit, IS_LIVE, toHit } from './indicators/hit.ts'
import { toDomain } from './indicators/keys.ts'

export interface Walk<Item> {
  /** `seq` is an item's place in the walk. */
  items: (Item & { seq: number })[]
  cursor: number
  more: boolean
}

/** Domains, addresses, ranges and URLs that became live in the last seven days, and still are. */
export async function walkIndicators(env: Env<'CORPUS'>, cursor: number, limit: number): Promise<Walk<IndicatorHit>> {
  const { results } = await env.CORPUS.prepare(
    `SELECT a.seq, ${HIT_COLUMNS} FROM arrivals a
    LEFT JOIN indicators i ON i.id = a.indicator_id AND i.type IN ('domain', 'ip', 'cidr', 'url') AND ${IS_LIVE}
    WHERE a.seq > ?2 ORDER BY a.seq LIMIT ?3`,
  )
    .bind(Date.now(), cursor, limit)
    .all<HitRow & { seq: number }>()
  const items = results.filter((row) => row.type).map((row) => ({ seq: row.seq, ...toHit(row) }))
  return { items, cursor: results.at(-1)?.seq ?? cursor, more: results.length === limit }
}

/** The same walk, for the wallets alone. */
export async function walkWallets(
  env: Env<'CORPUS'>,
  cursor: number,
  limit: number,
): Promise<Walk<{ address: string }>> {
  const { results } = await env.CORPUS.prepare(
    `SELECT a.seq, i.value AS address FROM arrivals a LEFT JOIN indicators i ON i.id = a.indicator_id AND i.type = 'wallet'
    WHERE a.seq > ? ORDER BY a.seq LIMIT ?`,
  )
    .bind(cursor, limit)
    .all<{ seq: number; address: string }>()
  return {
    items: results.filter((row) => row.address),
    cursor: results.at(-1)?.seq ?? cursor,
    more: results.length === limit,
  }
}

export type ExposurePart = 'victims' | 'sessions' | 'machine_credentials'

/** The columns in which two sources' reports of one thing agree. */
const IDENTITY: Record<ExposurePart, string[]> = {
  victims: ['host_key', 'group_name'],
  sessions: ['email_hash', 'domain', 'session_type', 'cookie_name'],
  machine_credentials: ['host_key', 'type', 'fingerprint'],
}

/**
 * New records, each as the organisation's domain: for a session, that of its email, beside the email's keyed hash. It
 * leaves out what another source had already reported, unless that report had expired, and a session that came expired.
 */
export async function walkExposures(
  env: Env<'CORPUS'>,
  part: ExposurePart,
  cursor: number,
  limit: number,
): Promise<Walk<{ domain: string; emailHash: string | null }>> {
  const isSame = IDENTITY[part].map((column) => `earlier.${column} = later.${column}`).join(' AND ')
  const wasLive = (row: string) => (part === 'sessions' ? `${row}.expires_at > later.ingested_at` : 'true')
  const { results } = await env.CORPUS.prepare(
    `SELECT id, host_key, ${part === 'sessions' ? 'email_hash' : 'NULL'} AS email_hash, ${wasLive('later')} AND NOT EXISTS (
      SELECT 1 FROM ${part} earlier WHERE ${isSame} AND earlier.id < later.id AND ${wasLive('earlier')}
    ) AS is_news
    FROM ${part} later WHERE id > ? ORDER BY id LIMIT ?`,
  )
    .bind(cursor, limit)
    .all<{ id: number; host_key: string; email_hash: string | null; is_news: number }>()
  const items = results
    .filter((row) => row.is_news)
    .map((row) => ({ seq: row.id, domain: toDomain(row.host_key), emailHash: row.email_hash }))
  return { items, cursor: results.at(-1)?.id ?? cursor, more: results.length === limit }
}

/** Selects one row: the cursor at the end of each walk, under the name of its part. */
export function selectWalkEnds(env: Env<'CORPUS'>): D1PreparedStatement {
  return env.CORPUS.prepare(
    `SELECT coalesce((SELECT max(seq) FROM arrivals), 0) AS indicators,
      coalesce((SELECT max(id) FROM victims), 0) AS victims,
      coalesce((SELECT max(id) FROM sessions), 0) AS sessions,
      coalesce((SELECT max(id) FROM machine_credentials), 0) AS machine_credentials`,
  )
}
