import type { IndicatorType } from '../../identifiers/indicator.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows } from '../../platform/lists.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { readPart } from '../corpus.ts'
import { HIT_COLUMNS, type HitRow, type IndicatorHit, IS_SHAREABLE, toHit } from './hit.ts'

/**
 * The newest live indicators of one malware family or actor, in any letter case. Emails and phones are kept only as
 * hashes, and never listed. For those on one host, ask `findIndicatorsUnder`.
 */
export async function findRelatedIndicators(
  env: Env<'CORPUS'>,
  by: 'malware' | 'actor',
  name: string,
  limit: number,
): Promise<Reading<Counted<IndicatorHit>>> {
  const related = `FROM sightings s CROSS JOIN indicators i ON i.id = s.indicator_id
    WHERE s.${by} = ?2 AND s.expires_at > ?1 AND i.value <> '' AND ${IS_SHAREABLE}`
  const query = env.CORPUS.prepare(
    `SELECT ${HIT_COLUMNS}, (SELECT count(DISTINCT s.indicator_id) ${related}) AS total FROM indicators i
    WHERE i.id IN (SELECT DISTINCT s.indicator_id ${related} ORDER BY s.indicator_id DESC LIMIT ?3) ORDER BY i.id DESC`,
  ).bind(Date.now(), name, limit)
  return mapReading(await readPart<HitRow & { total: number }>(env, 'indicators', query), (rows) =>
    fromCountedRows(rows, toHit),
  )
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
