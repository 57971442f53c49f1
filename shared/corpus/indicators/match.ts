import type { Indicator, IndicatorType } from '../../identifiers/indicator.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows } from '../../platform/lists.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading, valueOrNull } from '../../verdicts/reading.ts'
import { narrow, readPart, viewPart } from '../corpus.ts'
import { selectLostKey } from '../keyed.ts'
import { HIT_COLUMNS, type HitRow, type IndicatorHit, IS_LIVE, toHit } from './hit.ts'
import { getCoveringKeys, getSpan, isAddress, isPersonal } from './keys.ts'

const MATCH = `SELECT i.key, ${HIT_COLUMNS}
  FROM json_each(?2) wanted CROSS JOIN indicators i ON i.key = wanted.value WHERE ${IS_LIVE}`

const ADDRESSES: IndicatorType[] = ['ip', 'cidr']

/**
 * The types among which this indicator would have been listed. A list of addresses may flag a URL on one of them, but
 * is no place to look for URLs.
 */
function getCoveringTypes({ type, value }: Indicator): IndicatorType[] {
  if (type === 'ip') return ADDRESSES
  return type === 'url' && !isAddress(getUrlHost(value)) ? ['url', 'domain'] : [type]
}

/** The types that could be listed above, at or under a domain, an address or a range. */
function getNearbyTypes({ type }: Indicator): IndicatorType[] {
  return type === 'domain' ? ['domain', 'url'] : ADDRESSES
}

/** For each indicator, in the order asked, the live rows that cover it, the most specific first. */
async function readCovering(env: Env<'CORPUS'>, indicators: Indicator[], kinds: IndicatorType[]) {
  const vault = getVault(env)
  const covers = indicators.map((indicator) => getCoveringKeys(vault, indicator))
  const query = env.CORPUS.prepare(MATCH).bind(Date.now(), JSON.stringify([...new Set(covers.flat())]))
  const hashed = new Set(indicators.filter(({ type }) => isPersonal(type)).map(({ type }) => `${type}:`))
  const lostKey = hashed.size > 0 ? selectLostKey(env, 'indicators', 'key', [...hashed]) : undefined
  const view = await viewPart<HitRow & { key: string }>(env, 'indicators', query, { kinds, lostKey })
  const listed = new Map(valueOrNull(view)?.rows.map((row) => [row.key, row]))
  const hits = indicators.map(({ type, value }, index) =>
    (covers[index] ?? [])
      .flatMap((key) => listed.get(key) ?? [])
      .map((row) => toHit({ ...row, value: row.value || value }))
      // The caller has the subject, but not the restricted range or domain around it.
      .map((hit) => (hit.restricted ? { ...hit, type, value } : hit)),
  )
  return { view, hits }
}

/**
 * The most specific live listing that flags each of up to 200 indicators, or null, in the order asked. A range flags
 * what is inside it, a domain its subdomains and email addresses, and either the URLs on it. A URL flags itself under
 * either scheme, and with any query if it has none. Each has its own reading, since the corpus may hold one type and lack another.
 */
export async function matchEachIndicator(
  env: Env<'CORPUS'>,
  indicators: Indicator[],
): Promise<Reading<IndicatorHit | null>[]> {
  const { view, hits } = await readCovering(env, indicators, indicators.flatMap(getCoveringTypes))
  return indicators.map((indicator, index) => {
    const hit = hits[index]?.[0] ?? null
    return narrow(view, hit, { kinds: getCoveringTypes(indicator), isKeyed: isPersonal(indicator.type), isHit: !!hit })
  })
}

/** As `matchEachIndicator`, with one reading: for indicators of one type, or for one subject's names, such as a file's hashes. */
export async function matchIndicators(
  env: Env<'CORPUS'>,
  indicators: Indicator[],
): Promise<Reading<(IndicatorHit | null)[]>> {
  const kinds = [...new Set(indicators.flatMap(getCoveringTypes))]
  const { view, hits } = await readCovering(env, indicators, kinds)
  const nearest = hits.map(([hit]) => hit ?? null)
  return narrow(view, nearest, { kinds, isKeyed: true, isHit: nearest.some(Boolean) })
}

export async function matchIndicator(env: Env<'CORPUS'>, indicator: Indicator): Promise<Reading<IndicatorHit | null>> {
  return mapReading(await matchIndicators(env, [indicator]), ([hit]) => hit ?? null)
}

/** For each asset, every listing that covers it. Its reading also speaks for what may be under it. */
export async function findIndicatorsAbove(env: Env<'CORPUS'>, assets: Indicator[]): Promise<Reading<IndicatorHit[]>[]> {
  const { view, hits } = await readCovering(env, assets, assets.flatMap(getNearbyTypes))
  return assets.map((asset, index) => narrow(view, hits[index] ?? [], { kinds: getNearbyTypes(asset), isHit: false }))
}

const IN_SPAN = `FROM indicators i WHERE i.key >= span.value ->> 0 AND i.key < span.value ->> 1 AND ${IS_LIVE}`
const UNDER = `WITH spans AS MATERIALIZED (SELECT key, value, (SELECT count(*) ${IN_SPAN}) AS total FROM json_each(?2) span)
  SELECT span.key AS asked, total, ${HIT_COLUMNS}
  FROM spans span CROSS JOIN indicators i ON i.id IN (SELECT i.id ${IN_SPAN} LIMIT ?3)`

/**
 * For each domain, address or range, in the order asked: up to `limit` live indicators at or under it, URLs included.
 * For listings above it, such as a range that holds the address, ask `matchIndicators`.
 */
export async function findIndicatorsUnder(
  env: Env<'CORPUS'>,
  assets: Indicator[],
  limit: number,
): Promise<Reading<Counted<IndicatorHit>[]>> {
  const query = env.CORPUS.prepare(UNDER).bind(Date.now(), JSON.stringify(assets.map(getSpan)), limit)
  const kinds = [...new Set(assets.flatMap(getNearbyTypes))]
  const view = await viewPart<HitRow & { asked: number; total: number }>(env, 'indicators', query, { kinds })
  const byAsset = Map.groupBy(valueOrNull(view)?.rows ?? [], (row) => row.asked)
  const hits = assets.map((_, index) => fromCountedRows(byAsset.get(index) ?? [], toHit))
  return narrow(view, hits, { kinds, isHit: byAsset.size > 0 })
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
  return mapReading(await readPart<HitRow>(env, 'indicators', query, { kinds: ['domain'] }), (rows) => rows.map(toHit))
}
