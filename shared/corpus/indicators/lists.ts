// The published indicators as plain lists, for firewalls and resolvers.
import type { Env } from '../../platform/env.ts'
import { selectUnfiled } from './events.ts'
import { IS_ACTIVE } from './publications.ts'

const TYPES = { ipv4: ['ip', 'cidr'], ipv6: ['ip', 'cidr'], domains: ['domain'], urls: ['url'] }
export type ListName = keyof typeof TYPES

/** The list of the publication `p`, or null. */
const LIST = `CASE WHEN p.type IN ('ip', 'cidr') THEN iif(instr(p.value, ':'), 'ipv6', 'ipv4')
  WHEN p.type = 'domain' THEN 'domains' WHEN p.type = 'url' THEN 'urls' END`

/** It runs before the new versions are filed. A revocation may hide its type, so it changes every list that has begun. */
export const MARK_CHANGED_LISTS: string = `UPDATE lists SET version = (SELECT max(added_at) FROM publications)
  WHERE EXISTS (SELECT 1 FROM (${selectUnfiled(`revoked_at, ${LIST} AS list`)}) unfiled
    WHERE iif(revoked_at, version > 0, list = name))`

/** The date added of the list's last change. Null where it was never loaded, which is not the same as empty. */
export function getListVersion(env: Env<'CORPUS'>, name: ListName): Promise<number | null> {
  return env.CORPUS.prepare(
    `SELECT version FROM lists WHERE name = ? AND version > 0 AND EXISTS (SELECT 1 FROM loads WHERE part = 'indicators')`,
  )
    .bind(name)
    .first<number>('version')
}

// A piece ends at whichever comes first. D1 allows 2 MB a value, and 1,000 queries an invocation.
const PIECE_ROWS = 20_000
const PIECE_BYTES = 1_500_000

// It goes by the indicator's id, which a new version leaves alone, so that a write meanwhile repeats and skips nothing.
const PIECE = `SELECT max(id) AS last, group_concat(line, char(10)) AS lines FROM (
    SELECT id, line, total(length(CAST(line AS BLOB)) + 1) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) AS bytes FROM (
      SELECT i.id, iif(${IS_ACTIVE} AND p.confidence >= ?4 AND ${LIST} = ?3, p.value, NULL) AS line
      FROM indicators i LEFT JOIN publications p ON p.indicator_id = i.id AND p.revoked_at = 0
      WHERE i.type = ?1 AND i.id > ?2 ORDER BY i.id LIMIT ${PIECE_ROWS}
    )
  ) WHERE bytes <= ${PIECE_BYTES}`

/** The list's values, a piece at a time. No piece is empty. */
export async function* readList(env: Env<'CORPUS'>, name: ListName, minConfidence: number): AsyncGenerator<string[]> {
  for (const type of TYPES[name]) {
    for (let after: number | null = 0; after !== null; ) {
      const piece: { last: number | null; lines: string | null } | null = await env.CORPUS.prepare(PIECE)
        .bind(type, after, name, minConfidence)
        .first()
      if (piece?.lines) yield piece.lines.split('\n')
      after = piece?.last ?? null
    }
  }
}
