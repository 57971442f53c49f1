import { splitBrand } from '../../engines/lookalikes/candidates.ts'
import { createMatcher, type Likeness } from '../../engines/lookalikes/matcher.ts'
import { getDomainAncestry } from '../../identifiers/domain.ts'
import { countOf } from '../../platform/count-of.ts'
import type { Env } from '../../platform/env.ts'
import { getBrandsVersion, listWatchedBrands, type WatchedBrand } from '../brands.ts'
import { takeTurns } from './fair-order.ts'

export interface Match extends Likeness {
  brand: WatchedBrand
}

export interface WatchedBrands {
  /** A watch's own domains are no lookalikes of each other. */
  match(host: string): Match[]
  /** A sentence for the operator, if some brands are left out. */
  shortfall: string | null
}

/** Labels and keywords. The matcher then takes about a third of an isolate's memory. */
const MOST_WORDS = 15_000

let latest: { version: number; brands: WatchedBrands | null } | undefined

/** Null while no brand is watched. The isolate keeps what it has built until the brands change. */
export async function getWatchedBrands(env: Env<'ACCOUNTS'>): Promise<WatchedBrands | null> {
  const version = await getBrandsVersion(env)
  if (latest?.version !== version) {
    // The old matcher is let go before the new one is built.
    latest = undefined
    latest = { version, brands: prepareBrands(await listWatchedBrands(env)) }
  }
  return latest.brands
}

export function prepareBrands(watched: WatchedBrand[], mostWords = MOST_WORDS): WatchedBrands | null {
  if (watched.length === 0) return null
  let words = 0
  const taken = takeTurns(Map.groupBy(watched, ({ accountId }) => accountId).values()).filter(({ keywords }) => {
    words += 1 + keywords.length
    return words <= mostWords
  })
  const match = createMatcher(
    taken.flatMap((brand) => {
      const parts = splitBrand(brand.domain)
      return parts ? { ...brand, ...parts } : []
    }),
  )
  const own = new Set(watched.map(({ watchId, domain }) => `${watchId} ${getDomainAncestry(domain).at(-1)}`))
  const left = watched.length - taken.length
  return {
    match: (host) => match(host).filter(({ brand }) => !own.has(`${brand.watchId} ${getDomainAncestry(host).at(-1)}`)),
    shortfall:
      left > 0
        ? `The largest accounts have ${countOf(left, 'brand')} past the limit of ${countOf(mostWords, 'label')} and keywords, which are not matched.`
        : null,
  }
}
