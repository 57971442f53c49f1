import type { Indicator, IndicatorType } from '../../identifiers/indicator.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows } from '../../platform/lists.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { readPart } from '../corpus.ts'
import { HIT_COLUMNS, type HitRow, type IndicatorHit, IS_SHAREABLE, toHit } from './hit.ts'
import { getSpan } from './keys.ts'

/** What indicators have in common: a malware family or an actor, in any letter case, or a place at or under a host. */
export type Relation = { malware: string } | { actor: string } | { host: Indicator }

export interface RelatedPage {
  /** Its total counts those from this page on. */
  hits: Counted<IndicatorHit>
  total: number
  /** The `before` of the next page, if there is one. */
  next: number | null
}

/**
 * A page of the live indicators that have something in common, newest first, without the value `except`. Emails and
 * phones are kept only as hashes, and never listed.
 */
export async function findRelatedIndicators(
  env: Env<'CORPUS'>,
  relation: Relation,
  { limit, except = '', before = Number.MAX_SAFE_INTEGER }: { limit: number; except?: string; before?: number },
): Promise<Reading<RelatedPage>> {
  const [from, ...values] = selectRelated(relation)
  const query = env.CORPUS.prepare(
    `WITH related AS MATERIALIZED (
      SELECT DISTINCT i.id FROM ${from} AND s.expires_at > ?1 AND ${IS_SHAREABLE} AND i.value NOT IN ('', ?2))
    SELECT i.id, ${HIT_COLUMNS}, (SELECT count(*) FROM related WHERE id < ?3) AS total, (SELECT count(*) FROM related) AS whole
    FROM indicators i WHERE i.id IN (SELECT id FROM related WHERE id < ?3 ORDER BY id DESC LIMIT ?4) ORDER BY i.id DESC`,
  ).bind(Date.now(), except, before, limit, ...values)
  const reading = await readPart<HitRow & { id: number; total: number; whole: number }>(env, 'indicators', query)
  return mapReading(reading, (rows) => {
    const hits = fromCountedRows(rows, toHit)
    return { hits, total: rows[0]?.whole ?? 0, next: hits.total > limit ? (rows.at(-1)?.id ?? null) : null }
  })
}

/** The tables and the condition, then the values from `?5` on. */
function selectRelated(relation: Relation): string[] {
  if ('host' in relation) {
    const tables = 'indicators i CROSS JOIN sightings s ON s.indicator_id = i.id'
    return [`${tables} WHERE i.key >= ?5 AND i.key < ?6`, ...getSpan(relation.host)]
  }
  const [column, name] = 'malware' in relation ? ['malware', relation.malware] : ['actor', relation.actor]
  return [`sightings s CROSS JOIN indicators i ON i.id = s.indicator_id WHERE s.${column} = ?5`, name]
}

export interface Attribution {
  count: number
  breakdown: Partial<Record<IndicatorType, number>>
  malware: string[]
  actors: string[]
  samples: IndicatorHit[]
}

const ATTRIBUTION = `WITH named AS MATERIALIZED (
    SELECT i.id, i.type, i.value <> '' AS shown, s.malware, s.actor
    FROM sightings s CROSS JOIN indicators i ON i.id = s.indicator_id
    WHERE s.expires_at > ?1 AND ${IS_SHAREABLE}
      AND (s.actor IN (SELECT value FROM json_each(?2)) OR s.malware IN (SELECT value FROM json_each(?2)))
  )
  SELECT
    (SELECT json_group_object(type, n) FROM (SELECT type, count(DISTINCT id) AS n FROM named GROUP BY type)) AS breakdown,
    (SELECT json_group_array(DISTINCT malware) FROM named WHERE malware IS NOT NULL) AS malware,
    (SELECT json_group_array(DISTINCT actor) FROM named WHERE actor IS NOT NULL) AS actors,
    (SELECT json_group_array(json_object('type', type, 'value', value, 'sightings', sightings || '')) FROM (
      SELECT ${HIT_COLUMNS} FROM indicators i
      WHERE i.id IN (SELECT DISTINCT id FROM named WHERE shown ORDER BY id DESC LIMIT ?3) ORDER BY i.id DESC
    )) AS samples`

/** What the corpus holds under any of `names`, as an actor or as a malware family, in any letter case. */
export async function getAttribution(
  env: Env<'CORPUS'>,
  names: string[],
  sampleSize: number,
): Promise<Reading<Attribution>> {
  const query = env.CORPUS.prepare(ATTRIBUTION).bind(Date.now(), JSON.stringify(names), sampleSize)
  return mapReading(await readPart<Record<string, string>>(env, 'indicators', query), ([row = {}]) => {
    const breakdown: Attribution['breakdown'] = JSON.parse(row.breakdown ?? '{}')
    return {
      count: Object.values(breakdown).reduce((sum, count) => sum + count, 0),
      breakdown,
      malware: JSON.parse(row.malware ?? '[]'),
      actors: JSON.parse(row.actors ?? '[]'),
      samples: JSON.parse(row.samples ?? '[]').map(toHit),
    }
  })
}
