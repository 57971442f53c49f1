import type { Env } from '../platform/env.ts'

/** In UTF-16 units, each at most three bytes: well within D1's 2 MB a value. */
const PIECE_LENGTH = 400_000

/** A statement that reads its rows from `json_each(?1)`, repeated as often as the rows need. `values` are ?2 on. */
export function bindRows(
  env: Env<'CORPUS'>,
  sql: string,
  rows: Iterable<unknown>,
  ...values: unknown[]
): D1PreparedStatement[] {
  const statements: D1PreparedStatement[] = []
  let piece = ''
  const flush = () => {
    if (piece) statements.push(env.CORPUS.prepare(sql).bind(`[${piece.slice(1)}]`, ...values))
    piece = ''
  }
  for (const row of rows) {
    piece += `,${JSON.stringify(row)}`
    if (piece.length > PIECE_LENGTH) flush()
  }
  flush()
  return statements
}
