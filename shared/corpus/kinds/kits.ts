import { type Fingerprint, takeFingerprint } from '../../engines/kits/fingerprint.ts'
import { getSearchKeys, type Profile } from '../../engines/kits/profile.ts'
import type { Env } from '../../platform/env.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import type { CorpusRecord } from '../records.ts'
import type { Store } from './kind.ts'

const ADD = `INSERT INTO kits (fingerprint_id, family, endpoints, search_keys, profile, source, labelled_at, imported_at)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, ?2, ?3, ?3 FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET family = excluded.family, labelled_at = ?3 WHERE family <> excluded.family`

/** A record is vetted and then written, and its page is parsed once for both. */
const fingerprints = new WeakMap<CorpusRecord<'kit'>, Fingerprint>()

async function getFingerprint(record: CorpusRecord<'kit'>): Promise<Fingerprint> {
  const fingerprint = fingerprints.get(record) ?? (await takeFingerprint(record.html))
  fingerprints.set(record, fingerprint)
  return fingerprint
}

export const kitStore: Store<CorpusRecord<'kit'>> = {
  part: 'kits',
  table: 'kits',
  getVet: async () => async (record) => {
    return (await getFingerprint(record)).profile ? null : 'html holds too little to tell it from other pages.'
  },
  async write(env, records, { source }) {
    const rows = new Map<string, unknown[]>()
    for (const record of records) {
      const { id, profile, signals } = await getFingerprint(record)
      if (profile) rows.set(id, [id, record.family, signals.exfil_endpoints, getSearchKeys(profile), profile])
    }
    return bindRows(env, ADD, rows.values(), source, Date.now())
  },
}

export interface LabelledKit {
  id: string
  family: string
  source: string
  importedAt: number
  endpoints: string[]
  profile: Profile
}

const KITS_PER_KEY = 200
const CANDIDATES = 20

const FIND = `SELECT fingerprint_id AS id, family, source, imported_at AS importedAt, endpoints, profile FROM kits
  WHERE rowid IN (
    SELECT rowid FROM kits WHERE fingerprint_id = ?1
    UNION SELECT * FROM (
      SELECT kit.rowid FROM json_each(?2) wanted CROSS JOIN kits kit ON kit.rowid IN (
        SELECT kit_id FROM kit_keys WHERE search_key = wanted.value ORDER BY kit_id DESC LIMIT ${KITS_PER_KEY})
      GROUP BY kit.rowid ORDER BY count(*) DESC LIMIT ${CANDIDATES}))
  ORDER BY labelled_at DESC`

/** The kits with this id, and those that share the most search keys with the profile. The latest label is first. */
export async function findKits(
  env: Env<'CORPUS'>,
  id: string,
  profile: Profile | null,
): Promise<Reading<LabelledKit[]>> {
  const query = env.CORPUS.prepare(FIND).bind(id, JSON.stringify(profile ? getSearchKeys(profile) : []))
  type Row = Omit<LabelledKit, 'endpoints' | 'profile'> & { endpoints: string; profile: string }
  return mapReading(await readPart<Row>(env, 'kits', query), (rows) =>
    rows.map((row) => ({ ...row, endpoints: JSON.parse(row.endpoints), profile: JSON.parse(row.profile) })),
  )
}
