import type { Env } from '../../platform/env.ts'
import { toIso } from '../../platform/time.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import type { CorpusRecord } from '../records.ts'
import type { Store } from './kind.ts'

const ADD = `INSERT OR IGNORE INTO chatter (cve_id, seen_at, reference, source)
  SELECT value ->> 0, value ->> 1, value ->> 2, ?2 FROM json_each(?1)`

export const chatterStore: Store<CorpusRecord<'chatter'>> = {
  part: 'chatter',
  table: 'chatter',
  write(env, records, { source }) {
    const rows = records.map(({ cve_id, seen_at, reference = '' }) => [cve_id, seen_at, reference])
    return bindRows(env, ADD, rows, source)
  },
}

export interface Chatter {
  source: string
  seenAt: string
  reference: string | null
}

/** Mentions of one CVE, the earliest first. */
export async function findChatter(env: Env<'CORPUS'>, cveId: string): Promise<Reading<Chatter[]>> {
  const query = env.CORPUS.prepare('SELECT source, seen_at, reference FROM chatter WHERE cve_id = ? ORDER BY seen_at')
  type Row = { source: string; seen_at: number; reference: string }
  return mapReading(await readPart<Row>(env, 'chatter', query.bind(cveId)), (rows) =>
    rows.map((row) => ({ source: row.source, seenAt: toIso(row.seen_at), reference: row.reference || null })),
  )
}
