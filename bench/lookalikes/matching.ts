import { getEditDistance } from '../../shared/engines/lookalikes/edit-distance.ts'
import { createMatcher } from '../../shared/engines/lookalikes/matcher.ts'
import { isWithinDomain, splitDomain } from '../../shared/identifiers/domain.ts'
import type { Reported } from './reported.ts'

/** Makes a function that lists the brands that a host resembles. */
type Rule = (brands: Reported[]) => (host: string) => Reported[]

export const ourRule: Rule = (brands) => {
  const match = createMatcher(brands)
  return (host) => match(host).map(({ brand }) => brand)
}

/** openSquat's: the name contains the brand, or one of its labels is one edit from it. */
export const baselineRule: Rule = (brands) => (host) => {
  const parts = splitDomain(host)
  if (!parts) return []
  const name = host.slice(0, -parts.suffix.length)
  return brands
    .filter(({ label }) => name.includes(label) || name.split('.').some((one) => getEditDistance(one, label, 1) <= 1))
    .filter(({ label, suffix }) => !isWithinDomain(host, `${label}.${suffix}`))
}

/** The share of the brands' reported hosts that the rule finds, and how often it matches one of the `harmless` names. */
export function scoreRule(rule: Rule, brands: Reported[], harmless: string[]): { share: number; alarms: number } {
  const match = rule(brands)
  const outcomes = brands.flatMap((brand) => brand.domains.map((host) => match(host).includes(brand)))
  return { share: outcomes.filter(Boolean).length / outcomes.length, alarms: harmless.flatMap(match).length }
}
