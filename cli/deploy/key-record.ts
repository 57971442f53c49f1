import { UsageError } from '../usage-error.ts'
import { type Cloudflare, readTable } from './cloudflare.ts'
import { getFingerprint, type KeyRecord, type KeySet } from './key-plan.ts'

export async function readKeyRecord(cloudflare: Cloudflare, databaseId: string): Promise<KeyRecord | null> {
  const [row] = await readTable<{ record: string }>(cloudflare, databaseId, 'data_keys')
  return row ? JSON.parse(row.record) : null
}

export function toKeyRecord({ current, others }: KeySet, isEverywhere: boolean): KeyRecord {
  return { current: getFingerprint(current), others: others.map(getFingerprint).sort(), isEverywhere }
}

/** Replaces the record only if it is still `before`, so that of two runs with different keys one stops. */
export async function replaceKeyRecord(
  cloudflare: Cloudflare,
  databaseId: string,
  before: KeyRecord | null,
  after: KeyRecord,
): Promise<KeyRecord> {
  const changed = await cloudflare.query(
    databaseId,
    'INSERT INTO data_keys VALUES (1, ?1) ON CONFLICT DO UPDATE SET record = ?1 WHERE record IN (?1, ?2) RETURNING id',
    [JSON.stringify(after), JSON.stringify(before)],
  )
  if (changed.length === 0) throw new UsageError('Another deployment changed the data keys while this one was running.')
  return after
}
