import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { bindRows } from './bulk.ts'
import { readPart } from './corpus.ts'

export interface EpssScore {
  /** The probability of exploitation within 30 days, from 0 to 1. */
  score: number
  percentile: number
}

/** From this score on, exploitation is more likely than not. */
export const LIKELY_EXPLOITED = 0.5

/** A day's scores, gathered in the compact form in which they are stored. */
export type EpssBlocks = Map<string, string[]>

export function addEpssScore(blocks: EpssBlocks, cveId: string, { score, percentile }: EpssScore): void {
  const name = cveId.slice(0, -2)
  const block = blocks.get(name) ?? []
  // Unlike concatenation, join gives a flat string, which keeps none of its parts alive.
  block.push(['"', cveId.slice(-2), '":[', score, ',', percentile, ']'].join(''))
  blocks.set(name, block)
}

/** Writes piece by piece, so that checks get their turn. A reader sees yesterday's score or today's, never none. */
export async function replaceEpss(env: Env<'CORPUS'>, blocks: EpssBlocks): Promise<void> {
  const writes = bindRows(
    env,
    `INSERT INTO epss SELECT value ->> 0, value ->> 1 FROM json_each(?1) WHERE true
     ON CONFLICT DO UPDATE SET scores = excluded.scores WHERE scores != excluded.scores`,
    blocks.entries().map(([name, scores]) => [name, `{${scores.join()}}`]),
  )
  for (const write of writes) await write.run()
  await env.CORPUS.prepare('DELETE FROM epss WHERE block NOT IN (SELECT value FROM json_each(?))')
    .bind(JSON.stringify([...blocks.keys()]))
    .run()
}

/** By CVE id. One that EPSS has not scored is left out. */
export async function findEpssScores(
  env: Env<'CORPUS'>,
  cveIds: string[],
): Promise<Reading<Record<string, EpssScore>>> {
  const query = env.CORPUS.prepare(
    `SELECT asked.value AS id, scores -> ('$."' || substr(asked.value, -2) || '"') AS pair
     FROM json_each(?) AS asked CROSS JOIN epss ON block = substr(asked.value, 1, length(asked.value) - 2)
     WHERE pair IS NOT NULL`,
  )
  const reading = await readPart<{ id: string; pair: string }>(env, 'epss', query.bind(JSON.stringify(cveIds)))
  return mapReading(reading, (rows) =>
    Object.fromEntries(
      rows.map(({ id, pair }) => {
        const [score, percentile] = JSON.parse(pair)
        return [id, { score, percentile }]
      }),
    ),
  )
}
