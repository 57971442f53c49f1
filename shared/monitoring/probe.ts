import { getCoveringKeys, getSpan } from '../corpus/indicators/keys.ts'
import type { Indicator } from '../identifiers/indicator.ts'
import type { Env } from '../platform/env.ts'
import { getVault } from '../platform/vault.ts'
import type { Part } from './walks.ts'

export interface Watcher {
  /** Which of the subjects it concerns. */
  subject: number
  assetId: number
  accountId: string
  asset: string
  /** Where the part's walk ended when the asset was registered. */
  known: number
}

/** Bounds on one query. A single subject is exempt, so that matching always moves on. */
const MOST_WATCHERS = 2000
const MOST_PROBE_CHARACTERS = 1_000_000

/** Steps from each value in the index to the next, however many assets share it. */
const MASKS_IN_USE = `WITH RECURSIVE used (mask) AS (
    SELECT '' UNION ALL SELECT (SELECT min(mask) FROM assets WHERE mask > used.mask) FROM used WHERE mask IS NOT NULL)
  SELECT mask FROM used`

const WATCHERS = `SELECT subject, assets.id AS assetId, account_id AS accountId, value AS asset, known ->> ?2 AS known FROM (
    SELECT probe.key AS subject, assets.id FROM json_each(?1) probe CROSS JOIN json_each(probe.value, '$[0]') cover
      CROSS JOIN assets ON assets.key = cover.value
    UNION
    SELECT probe.key, assets.id FROM json_each(?1) probe
      CROSS JOIN assets ON assets.key >= probe.value ->> 1 AND assets.key < probe.value ->> 2
  ) found CROSS JOIN assets ON assets.id = found.id
  CROSS JOIN accounts ON accounts.id = account_id AND wants_notices AND active LIMIT ?3`

/** The end of a range's key, which gives its prefix length. */
export function getMask(key: string): string | null {
  return /\/\d{3}$/.exec(key)?.[0] ?? null
}

/**
 * The assets at or above each subject, of accounts that have a webhook; with `inside`, also those within a subject that
 * is a domain or a range. Each subject costs a few index probes. Null when there is too much for one query.
 */
export async function findWatchers(
  env: Env<'ACCOUNTS'>,
  part: Part,
  subjects: Indicator[],
  { inside }: { inside: boolean },
): Promise<Watcher[] | null> {
  if (subjects.length === 0) return []
  // An address lies in up to 113 ranges, but customers use few prefix lengths.
  const masks = new Set([null, ...(await env.ACCOUNTS.prepare(MASKS_IN_USE).raw<[string]>()).flat()])
  const probes = JSON.stringify(
    subjects.map((subject) => [
      getCoveringKeys(getVault(env), subject).filter((key) => !key.includes(' ') && masks.has(getMask(key))),
      ...(inside && (subject.type === 'domain' || subject.type === 'cidr') ? getSpan(subject) : []),
    ]),
  )
  const isSingle = subjects.length === 1
  if (!isSingle && probes.length > MOST_PROBE_CHARACTERS) return null
  const query = env.ACCOUNTS.prepare(WATCHERS).bind(probes, part, isSingle ? -1 : MOST_WATCHERS + 1)
  const { results } = await query.all<Watcher>()
  return isSingle || results.length <= MOST_WATCHERS ? results : null
}
