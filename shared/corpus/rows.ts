import type { Env } from '../platform/env.ts'
import { bindRows } from './bulk.ts'

/** The `expires_at` of what does not expire. The schema's partial index names the same number. */
export const NEVER = 9_000_000_000_000_000

/**
 * Moves rows, or only those of `source`, from the hashes of earlier data keys to the current one. Each list has the
 * current hash first.
 */
export function rekey(
  env: Env<'CORPUS'>,
  table: string,
  column: string,
  hashLists: string[][],
  source?: string,
): D1PreparedStatement[] {
  const moves = hashLists.flatMap((hashes) => hashes.slice(1).map((earlier) => [earlier, hashes[0]]))
  const sql = `UPDATE OR IGNORE ${table} SET ${column} = move.value ->> 1
    FROM json_each(?1) move WHERE ${table}.${column} = move.value ->> 0 ${source ? 'AND +source = ?2' : ''}`
  return bindRows(env, sql, moves, ...(source ? [source] : []))
}

/** In an upsert: the earlier or later of the stored and the new time, either of which may be null. */
export function mergeTime(column: string, pick: 'min' | 'max'): string {
  return `${column} = coalesce(${pick}(${column}, excluded.${column}), ${column}, excluded.${column})`
}
