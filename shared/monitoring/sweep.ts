import * as z from 'zod'
import type { IndicatorHit } from '../corpus/indicators/hit.ts'
import { findIndicatorsAbove, findIndicatorsUnder } from '../corpus/indicators/match.ts'
import type { Indicator } from '../identifiers/indicator.ts'
import { chunk } from '../platform/chunk.ts'
import type { Env } from '../platform/env.ts'
import { type Reading, valueOrNull } from '../verdicts/reading.ts'

export const matchSchema = z.object({
  asset: z.string(),
  ioc_value: z.string(),
  ioc_type: z.string(),
  source: z.string(),
  malware: z.string().nullable(),
  last_seen: z.string(),
})
type Match = z.infer<typeof matchSchema>

export interface Sweep {
  readings: Reading<unknown>[]
  matches: Match[]
  /** The assets with more matches than their share of an answer. */
  truncated: string[]
}

const MOST_MATCHES = 5000
/** Keeps a query's covering keys within D1's 2 MB. */
const ASSETS_PER_QUERY = 100

export function describeMatch(asset: string, { value, type, source, malware, lastSeen }: IndicatorHit): Match {
  return { asset, ioc_value: value, ioc_type: type, source, malware, last_seen: lastSeen }
}

/** The live indicators above, at and under each asset. */
export async function sweepAssets(env: Env<'CORPUS'>, assets: Indicator[]): Promise<Sweep> {
  const share = Math.floor(MOST_MATCHES / Math.max(1, assets.length))
  const [under, above] = await Promise.all([
    findIndicatorsUnder(env, assets, share + 1),
    Promise.all(chunk(assets, ASSETS_PER_QUERY).map((some) => findIndicatorsAbove(env, some))),
  ])
  const sweep: Sweep = { readings: [under, ...above], matches: [], truncated: [] }
  const covers = new Map(above.flatMap((reading) => valueOrNull(reading) ?? []))
  for (const [index, { value: asset }] of assets.entries()) {
    const found = [...(covers.get(asset) ?? []), ...(valueOrNull(under)?.[index] ?? [])]
    const hits = [...new Map(found.map((hit) => [hit.value, hit])).values()]
    if (hits.length > share) sweep.truncated.push(asset)
    sweep.matches.push(...hits.slice(0, share).map((hit) => describeMatch(asset, hit)))
  }
  return sweep
}
