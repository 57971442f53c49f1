import type { Coverage } from './coverage.ts'

/** An answer in a word. `unknown` is no verdict. */
export type Outcome = 'flagged' | 'clean' | 'unknown'

/** What a check says of its own answer. */
export interface Assessment extends Coverage {
  /** In a batch: at least one item is complete, so the call is a verdict even if it is degraded. */
  hasCompleteItem?: boolean
  /** Finding nothing here does not make the subject clean. */
  inconclusive?: boolean
  /** What it found is no news, and raises no `finding` event. */
  silent?: boolean
  /** The work that the price is for was not done, so the call costs nothing, whatever was found on the way. */
  undelivered?: boolean
}

/** Three separate facts: none of them is read from another. */
export interface Judgement {
  outcome: Outcome
  isChargeable: boolean
  /** It raises a `finding` event. */
  isNews: boolean
}

export function judge(assessment: Assessment): Judgement {
  const { flagged, covered, degraded, hasCompleteItem = false, inconclusive, silent, undelivered } = assessment
  const isComplete = covered && !degraded
  const unflagged = !isComplete || inconclusive || undelivered ? 'unknown' : 'clean'
  return {
    outcome: flagged ? 'flagged' : unflagged,
    isChargeable: !undelivered && (flagged || isComplete || hasCompleteItem),
    isNews: flagged && !silent,
  }
}
