import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows, LONGEST_LIST } from '../../platform/lists.ts'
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

const FIND = `SELECT * FROM (
    SELECT source, seen_at, reference, count(*) OVER () AS total FROM chatter WHERE cve_id = ?
    ORDER BY row_number() OVER (PARTITION BY source ORDER BY seen_at), seen_at LIMIT ${LONGEST_LIST})
  ORDER BY seen_at`

/** Mentions of one CVE, the earliest first. Of too many, the earliest of each source. */
export async function findChatter(env: Env<'CORPUS'>, cveId: string): Promise<Reading<Counted<Chatter>>> {
  const query = env.CORPUS.prepare(FIND)
  type Row = { source: string; seen_at: number; reference: string; total: number }
  return mapReading(await readPart<Row>(env, 'chatter', query.bind(cveId)), (rows) =>
    fromCountedRows(rows, (row) => ({
      source: row.source,
      seenAt: toIso(row.seen_at),
      reference: row.reference || null,
    })),
  )
}
