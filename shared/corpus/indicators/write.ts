import { splitDomain } from '../../identifiers/domain.ts'
import type { Env } from '../../platform/env.ts'
import { getVault } from '../../platform/vault.ts'
import { bindRows } from '../bulk.ts'
import type { Store, WriteOptions } from '../kinds/kind.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime, NEVER, rekey } from '../rows.ts'
import { getStrictest, RESTRICTED_RANK, toTlpRank } from '../tlp.ts'
import { getHostKey, getKeys, isPersonal } from './keys.ts'
import { settlePublications } from './publish.ts'
import { loadWarningLists } from './warning-lists.ts'

export type IndicatorRecord = CorpusRecord<'indicator'>

const DEFAULT_CONFIDENCE = 75

const ADD_INDICATORS = `INSERT INTO indicators (key, type, value)
  SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?1) WHERE true ON CONFLICT DO NOTHING`

const ADD_NAMES = `INSERT INTO domain_names (rowid, name)
  SELECT i.id, row.value ->> 1 FROM json_each(?1) row CROSS JOIN indicators i ON i.key = row.value ->> 0
  WHERE i.id > (SELECT known_id FROM clock)`

// An expiry that a feed pushes on at every sync moves only once half of it is used, as each move is a new version.
// A marking only ever gets stricter, since the row keeps the labels and the reference that came under the earlier one.
const ADD_SIGHTINGS = `INSERT INTO sightings (indicator_id, source, malware, actor, confidence, reference,
    first_seen, last_seen, expires_at, standing, tlp, publish, listed_at, written_at)
  SELECT i.id, ?2, row.value ->> 1, row.value ->> 2, row.value ->> 3, row.value ->> 4,
    row.value ->> 5, row.value ->> 6, row.value ->> 7, row.value ->> 8, row.value ->> 9,
    ?3 AND i.value <> '' AND row.value ->> 9 < ${RESTRICTED_RANK}, ?4, ?4
  FROM json_each(?1) row CROSS JOIN indicators i WHERE i.key = row.value ->> 0
  ON CONFLICT DO UPDATE SET
    malware = coalesce(excluded.malware, malware), actor = coalesce(excluded.actor, actor),
    reference = coalesce(excluded.reference, reference), confidence = excluded.confidence,
    ${mergeTime('first_seen', 'min')}, ${mergeTime('last_seen', 'max')},
    expires_at = iif(?5 AND excluded.expires_at - ?4 BETWEEN expires_at - ?4 AND 2 * (expires_at - ?4),
      expires_at, excluded.expires_at),
    standing = excluded.standing, tlp = max(tlp, excluded.tlp),
    publish = excluded.publish AND tlp < ${RESTRICTED_RANK}, written_at = ?4`

const COUNT_UNPUBLISHED = `SELECT count(*) AS unpublished FROM json_each(?1) wanted
  CROSS JOIN indicators i ON i.key = wanted.value CROSS JOIN sightings ON indicator_id = i.id AND source = ?2
  WHERE NOT ?3 OR tlp >= ${RESTRICTED_RANK}`

export const indicatorStore: Store<IndicatorRecord> = {
  part: 'indicators',
  async getVet(env) {
    const { findReason } = await loadWarningLists(env)
    return (record) => {
      const reason = findReason(record)
      return reason && `value ${reason}.`
    }
  },
  countUnpublished(env, records, { source, publish = true }) {
    const vault = getVault(env)
    const keys = records.map((record) => getKeys(vault, record)[0])
    return bindRows(env, COUNT_UNPUBLISHED, keys, source, Number(publish))
  },
  write(env, records, options) {
    const { source, publish = true, current = false } = options
    const now = Date.now()
    const vault = getVault(env)
    const keys = records.map((record) => getKeys(vault, record))
    const indicators = records.map(({ type, value }, index) => [keys[index]?.[0], type, isPersonal(type) ? '' : value])
    const sightings = records.map((record, index) => [keys[index]?.[0], ...describeSighting(record, options, now)])
    return [
      ...rekey(env, 'indicators', 'key', keys),
      env.CORPUS.prepare('UPDATE clock SET known_id = coalesce((SELECT max(id) FROM indicators), 0)'),
      ...bindRows(env, ADD_INDICATORS, indicators),
      ...bindRows(env, ADD_SIGHTINGS, sightings, source, Number(publish), now, Number(current)),
      ...settlePublications(env, now),
      ...addNames(env, records),
    ]
  },
}

/** A row of `sightings`. */
export interface StoredSighting {
  malware: string | null
  actor: string | null
  confidence: number
  reference: string | null
  first_seen: number | null
  last_seen: number | null
  expires_at: number
  standing: number
  tlp: number
}

/** Whether a feed's writing this record would leave its sighting as it is. It mirrors the upsert above. */
export function isUnchanged(stored: StoredSighting, record: IndicatorRecord, now: number): boolean {
  const keeps = (text: string | undefined, was: string | null) => text === undefined || text === was
  const firstSeen = record.first_seen ?? record.last_seen
  const [left, wanted] = [stored.expires_at - now, (record.expires_at ?? NEVER) - now]
  return (
    keeps(record.malware, stored.malware) &&
    keeps(record.threat_actor, stored.actor) &&
    keeps(record.reference, stored.reference) &&
    toTlpRank(record.tlp) <= stored.tlp &&
    (record.confidence ?? DEFAULT_CONFIDENCE) === stored.confidence &&
    (firstSeen === undefined || firstSeen >= (stored.first_seen ?? NEVER)) &&
    (record.last_seen === undefined
      ? stored.standing === 1
      : !stored.standing && record.last_seen <= (stored.last_seen ?? 0)) &&
    wanted >= left &&
    wanted <= 2 * left
  )
}

function describeSighting(record: IndicatorRecord, options: WriteOptions, now: number): unknown[] {
  const firstSeen = record.first_seen ?? record.last_seen
  const lastSeen = record.last_seen ?? (options.current ? now : firstSeen)
  return [
    record.malware,
    record.threat_actor,
    record.confidence ?? DEFAULT_CONFIDENCE,
    record.reference,
    firstSeen,
    lastSeen,
    record.expires_at ?? NEVER,
    Boolean(options.current) && record.last_seen === undefined,
    toTlpRank(getStrictest(record.tlp, options.tlp)),
  ]
}

function addNames(env: Env<'CORPUS'>, records: IndicatorRecord[]): D1PreparedStatement[] {
  const domains = new Set(records.filter(({ type }) => type === 'domain').map(({ value }) => value))
  const withoutSuffix = (domain: string) =>
    domain.slice(0, -1 - (splitDomain(domain, { privateSuffixes: true })?.suffix.length ?? 0))
  return bindRows(
    env,
    ADD_NAMES,
    [...domains].map((domain) => [getHostKey(domain), withoutSuffix(domain)]),
  )
}
