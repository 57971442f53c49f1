import type { Indicator } from '../../identifiers/indicator.ts'
import type { Env } from '../../platform/env.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { readPart } from '../corpus.ts'
import { selectLostKey } from '../keyed.ts'
import { HIT_COLUMNS, type HitRow, type IndicatorHit, IS_LIVE, toHit } from './hit.ts'
import { getCoveringKeys, getSpan, isPersonal } from './keys.ts'

const MATCH = `SELECT i.key, ${HIT_COLUMNS}
  FROM json_each(?2) wanted CROSS JOIN indicators i ON i.key = wanted.value WHERE ${IS_LIVE}`

/** For each indicator, in the order asked, the live rows that cover it, the most specific first. */
async function readCovering(env: Env<'CORPUS'>, indicators: Indicator[]): Promise<Reading<HitRow[][]>> {
  const vault = getVault(env)
  const covers = indicators.map((indicator) => getCoveringKeys(vault, indicator))
  const query = env.CORPUS.prepare(MATCH).bind(Date.now(), JSON.stringify([...new Set(covers.flat())]))
  const hashed = new Set(indicators.filter(({ type }) => isPersonal(type)).map(({ type }) => `${type}:`))
  const lostKey = hashed.size > 0 ? selectLostKey(env, 'indicators', 'key', [...hashed]) : undefined
  return mapReading(await readPart<HitRow & { key: string }>(env, 'indicators', query, lostKey), (rows) => {
    const listed = new Map(rows.map((row) => [row.key, row]))
    return covers.map((keys) => keys.flatMap((key) => listed.get(key) ?? []))
  })
}

/**
 * The most specific live listing that flags each of up to 200 indicators, or null, in the order asked. A range flags
 * what is inside it, a domain its subdomains, either the URLs on it, and a URL only itself under either scheme.
 */
export async function matchIndicators(
  env: Env<'CORPUS'>,
  indicators: Indicator[],
): Promise<Reading<(IndicatorHit | null)[]>> {
  return mapReading(await readCovering(env, indicators), (covering) =>
    indicators.map(({ value }, index) => {
      const row = covering[index]?.[0]
      return row ? toHit({ ...row, value: row.value || value }) : null
    }),
  )
}

export async function matchIndicator(env: Env<'CORPUS'>, indicator: Indicator): Promise<Reading<IndicatorHit | null>> {
  return mapReading(await matchIndicators(env, [indicator]), ([hit]) => hit ?? null)
}

/** Every listing that covers an asset, where `matchIndicators` gives only the nearest. */
export async function findIndicatorsAbove(
  env: Env<'CORPUS'>,
  assets: Indicator[],
): Promise<Reading<[string, IndicatorHit[]][]>> {
  return mapReading(await readCovering(env, assets), (covering) =>
    assets.map(({ value }, index) => [value, covering[index]?.map(toHit) ?? []]),
  )
}

const UNDER = `SELECT span.key AS asked, ${HIT_COLUMNS} FROM json_each(?2) span CROSS JOIN indicators i ON i.id IN (
  SELECT i.id FROM indicators i WHERE i.key >= span.value ->> 0 AND i.key < span.value ->> 1 AND ${IS_LIVE} LIMIT ?3)`

/**
 * For each domain, address or range, in the order asked: up to `limit` live indicators at or under it, URLs included.
 * For listings above it, such as a range that holds the address, ask `matchIndicators`.
 */
export async function findIndicatorsUnder(
  env: Env<'CORPUS'>,
  assets: Indicator[],
  limit: number,
): Promise<Reading<IndicatorHit[][]>> {
  const query = env.CORPUS.prepare(UNDER).bind(Date.now(), JSON.stringify(assets.map(getSpan)), limit)
  return mapReading(await readPart<HitRow & { asked: number }>(env, 'indicators', query), (rows) => {
    const byAsset = Map.groupBy(rows, (row) => row.asked)
    return assets.map((_, index) => byAsset.get(index)?.map(toHit) ?? [])
  })
}

const BY_NAME = `SELECT ${HIT_COLUMNS} FROM domain_names CROSS JOIN indicators i ON i.id = domain_names.rowid
  WHERE domain_names MATCH ?2 AND ${IS_LIVE} ORDER BY domain_names.rowid DESC LIMIT ?3`

/** The newest listed domains that hold one of `fragments` (three characters or more) left of their public suffix. */
export async function findDomainsContaining(
  env: Env<'CORPUS'>,
  fragments: string[],
  limit: number,
): Promise<Reading<IndicatorHit[]>> {
  const anyOf = fragments.map((fragment) => `"${fragment.replaceAll('"', '""')}"`).join(' OR ')
  const query = env.CORPUS.prepare(BY_NAME).bind(Date.now(), anyOf || '""', limit)
  return mapReading(await readPart<HitRow>(env, 'indicators', query), (rows) => rows.map(toHit))
}
