import { generateCandidates } from '../../shared/engines/lookalikes/candidates.ts'
import { deriveFrequencies } from './derive.ts'
import type { Reported } from './reported.ts'

/** How many of a brand's reported domains each budget generates, from tables that were derived without that brand. */
export function countUnseenHits(brands: Reported[], leftOut: Reported, budgets: number[]): number[] {
  const frequencies = deriveFrequencies(brands.filter((brand) => brand !== leftOut))
  const reported = new Set(leftOut.domains)
  return budgets.map(
    (budget) => generateCandidates(leftOut, budget, frequencies).filter(({ domain }) => reported.has(domain)).length,
  )
}
