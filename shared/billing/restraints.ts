import type { Restraints } from '../egress/budget.ts'
import type { Provider } from '../verdicts/sources.ts'

/** A party's calls within one minute: the free ones that a provider answered, or with no source its verdicts. */
export interface Tally {
  minute: number
  source: Provider | null
  calls: number
}

export const WINDOW_MINUTES = 60
/** Free calls that a provider answers for one party in an hour, beyond one for each verdict. */
const FREE_CALLS = 20
/** From this many on, the party no longer competes with paying ones for the provider's budget. */
const UNPAID_FROM = 2

/** From the tallies of the hour up to `minute`. Undefined where there is nothing to restrain. */
export function getRestraints(tallies: Tally[], minute: number): Restraints | undefined {
  const sum = (some: Tally[]) => some.reduce((total, { calls }) => total + calls, 0)
  const verdicts = sum(tallies.filter(({ source }) => !source))
  const restraints: Restraints = { barred: {}, unpaid: [] }
  for (const [source, own] of Map.groupBy(tallies, (tally) => tally.source)) {
    let excess = sum(own) - verdicts
    if (!source || excess < UNPAID_FROM) continue
    restraints.unpaid.push(source)
    // The bar lasts until enough of the oldest calls have left the hour.
    for (const tally of own.toSorted((a, b) => a.minute - b.minute)) {
      if (excess < FREE_CALLS) break
      restraints.barred[source] = (tally.minute + WINDOW_MINUTES - minute) * 60
      excess -= tally.calls
    }
  }
  return restraints.unpaid.length > 0 ? restraints : undefined
}
