import { findDomainsContaining } from '../../../corpus/indicators/match.ts'
import type { Brand } from '../../../engines/lookalikes/candidates.ts'
import { createMatcher } from '../../../engines/lookalikes/matcher.ts'
import { listFragments } from '../../../engines/lookalikes/typos.ts'
import type { Env } from '../../../platform/env.ts'
import { mapReading, type Reading } from '../../../verdicts/reading.ts'

export interface Listed {
  /** Those that hold the brand's label first, and then newest first. */
  domains: string[]
  /** The corpus may hold more. */
  truncated: boolean
  /** It holds one that its TLP marking keeps us from naming, so finding no other is not clean. */
  withheld: boolean
}

const MOST_LISTED = 100
/** Rows read for each of the two searches. Most that share only a fragment turn out to be unrelated. */
const MOST_READ = 2000

/** Domains in the indicator corpus that resemble the brand. */
export async function findListedLookalikes(env: Env<'CORPUS'>, brand: Brand): Promise<Reading<Listed>> {
  const [whole, partial] = await Promise.all([
    findDomainsContaining(env, [brand.label], MOST_READ),
    findDomainsContaining(env, listFragments(brand.label), MOST_READ),
  ])
  if (!whole.ok) return whole
  const listed = mapReading(partial, (near) => {
    const match = createMatcher([brand])
    const hits = [...whole.value, ...near].filter((hit) => match(hit.value).length > 0)
    const domains = [...new Set(hits.filter((hit) => !hit.restricted).map((hit) => hit.value))]
    return {
      domains: domains.slice(0, MOST_LISTED),
      truncated: domains.length > MOST_LISTED || near.length === MOST_READ,
      withheld: hits.some((hit) => hit.restricted),
    }
  })
  if (!listed.ok || !listed.value.withheld) return listed
  return { ...listed, status: 'stale', reason: 'lists a lookalike whose TLP marking withholds its name' }
}
