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

/** The statements that make a small table hold exactly these rows of texts and numbers. They leave alone what it has. */
export async function replaceRows(
  env: Env<'CORPUS'>,
  table: string,
  columns: string[],
  rows: (string | number)[][],
): Promise<D1PreparedStatement[]> {
  const added = new Map(rows.map((row) => [JSON.stringify(row), row]))
  const { results } = await env.CORPUS.prepare(`SELECT ${columns} FROM ${table}`).all()
  const gone = results.map(Object.values).filter((row) => !added.delete(JSON.stringify(row)))
  const given = `SELECT ${columns.map((_, index) => `value ->> ${index}`)} FROM json_each(?1)`
  return [
    ...bindRows(env, `DELETE FROM ${table} WHERE (${columns}) IN (${given})`, gone),
    ...bindRows(env, `INSERT OR REPLACE INTO ${table} (${columns}) ${given}`, added.values()),
  ]
}

/** D1 refuses an empty batch. */
export async function runTogether(env: Env<'CORPUS'>, ...groups: D1PreparedStatement[][]): Promise<void> {
  if (groups.flat().length > 0) await env.CORPUS.batch(groups.flat())
}
