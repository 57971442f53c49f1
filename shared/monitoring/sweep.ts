import * as z from 'zod'
import { type IndicatorHit, RESTRICTED } from '../corpus/indicators/hit.ts'
import { findIndicatorsAbove, findIndicatorsUnder } from '../corpus/indicators/match.ts'
import type { Indicator } from '../identifiers/indicator.ts'
import { chunk } from '../platform/chunk.ts'
import type { Env } from '../platform/env.ts'
import { type Counted, getTotal, joinLists, withTotal } from '../platform/lists.ts'
import { hasFailed, type Reading, valueOrNull } from '../verdicts/reading.ts'

export const matchSchema = z.object({
  asset: z.string(),
  ioc_value: z.string(),
  ioc_type: z.string(),
  source: z.string(),
  malware: z.string().nullable(),
  last_seen: z.string(),
  reference: z.string().nullable(),
})
type Match = z.infer<typeof matchSchema>

export interface Sweep {
  /** One for each asset. */
  readings: Reading<unknown>[]
  matches: Counted<Match>
  /** The assets with more matches than their share of an answer. */
  truncated: string[]
}

export const MOST_MATCHES = 5000
/** Keeps a query's covering keys within D1's 2 MB. */
const ASSETS_PER_QUERY = 100

export function describeMatch(asset: string, hit: IndicatorHit): Match {
  const { type, source, malware, lastSeen, reference } = hit
  const value = hit.restricted && hit.value !== asset ? RESTRICTED : hit.value
  return { asset, ioc_value: value, ioc_type: type, source, malware, last_seen: lastSeen, reference }
}

/** The live indicators above, at and under each asset. */
export async function sweepAssets(env: Env<'CORPUS'>, assets: Indicator[]): Promise<Sweep> {
  const share = Math.floor(MOST_MATCHES / Math.max(1, assets.length))
  const [under, above] = await Promise.all([
    findIndicatorsUnder(env, assets, share),
    Promise.all(chunk(assets, ASSETS_PER_QUERY).map((some) => findIndicatorsAbove(env, some))),
  ])
  const covers = above.flat()
  const lists = assets.map(({ value }, index) => {
    const [cover, below] = [covers[index], valueOrNull(under)?.[index] ?? []]
    const over = cover?.ok ? cover.value : []
    // An asset's own listing is both above and under it.
    const total = over.filter((hit) => hit.value !== value).length + getTotal(below)
    const hits = new Map([...over, ...below].map((hit) => [hit.value, hit]))
    return withTotal([...hits.values()].slice(0, share), total)
  })
  return {
    readings: hasFailed(under) ? assets.map(() => under) : covers,
    matches: joinLists(lists, (hit, index) => describeMatch(assets[index]?.value ?? '', hit)),
    truncated: assets.filter((_, index) => getTotal(lists[index] ?? []) > share).map(({ value }) => value),
  }
}
