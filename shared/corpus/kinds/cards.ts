import type { Env } from '../../platform/env.ts'
import { toIso } from '../../platform/time.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { selectLostKey } from '../keyed.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime, rekey } from '../rows.ts'
import type { Store } from './kind.ts'

const PURPOSE = 'card'

const ADD = `INSERT INTO cards (card_hash, bin, sealed_last4, first_seen, source, ingested_at)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, ?2, ?3 FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET bin = excluded.bin, sealed_last4 = excluded.sealed_last4, ${mergeTime('first_seen', 'min')}`

export const cardStore: Store<CorpusRecord<'card'>> = {
  part: 'cards',
  table: 'cards',
  write(env, records, { source }) {
    const vault = getVault(env)
    // A plain digest of a card number is quickly reversed by trying them all.
    const hashes = records.map((card) => vault.indexes(PURPOSE, card.pan_hash))
    const rows = records.map((card, index) => [
      hashes[index]?.[0],
      card.bin,
      vault.seal(PURPOSE, card.last4),
      card.first_seen,
    ])
    // Another source's row stays behind, because its last four digits are still sealed under the earlier key.
    return [...rekey(env, 'cards', 'card_hash', hashes, source), ...bindRows(env, ADD, rows, source, Date.now())]
  },
}

export async function findCard(
  env: Env<'CORPUS'>,
  panHash: string,
): Promise<Reading<{ last4: string; firstSeen: string } | null>> {
  const vault = getVault(env)
  const query = env.CORPUS.prepare(
    `SELECT sealed_last4 AS sealed, coalesce(first_seen, ingested_at) AS seen FROM cards
    WHERE card_hash IN (SELECT value FROM json_each(?)) ORDER BY seen LIMIT 1`,
  ).bind(JSON.stringify(vault.indexes(PURPOSE, panHash)))
  const lostKey = selectLostKey(env, 'cards', 'card_hash')
  return mapReading(await readPart<{ sealed: string; seen: number }>(env, 'cards', query, { lostKey }), ([row]) =>
    row ? { last4: vault.open(PURPOSE, row.sealed), firstSeen: toIso(row.seen) } : null,
  )
}

export interface BinSummary {
  /** The cards whose BIN starts with the one asked for. */
  count: number
  lastSeen: string | null
  /** Some cards are known only by the start of that BIN, and so may or may not be in its range. */
  hasShorter: boolean
}

export async function summariseBin(env: Env<'CORPUS'>, bin: string): Promise<Reading<BinSummary>> {
  const query = env.CORPUS.prepare(
    `SELECT count(DISTINCT card_hash) AS count, max(coalesce(first_seen, ingested_at)) AS seen,
      EXISTS (SELECT 1 FROM cards WHERE bin IN (substr(?1, 1, 6), substr(?1, 1, 7)) AND bin <> ?1) AS shorter
    FROM cards WHERE bin >= ?1 AND bin < ?1 || '~'`,
  ).bind(bin)
  return mapReading(await readPart<{ count: number; seen: number; shorter: number }>(env, 'cards', query), ([row]) => ({
    count: row?.count ?? 0,
    lastSeen: row?.count ? toIso(row.seen) : null,
    hasShorter: Boolean(row?.shorter),
  }))
}
