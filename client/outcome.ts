import type { Outcome, ScanResult } from './types.ts'

/** Tells flagged, clean and no verdict apart, for a check's answer or a scan's result. Degraded is never clean. */
export function getOutcome(answer: { outcome: Outcome; degraded: boolean } | Pick<ScanResult, 'verdict'>): Outcome {
  if ('outcome' in answer) {
    if (answer.outcome === 'flagged') return 'flagged'
    return answer.outcome === 'clean' && !answer.degraded ? 'clean' : 'unknown'
  }
  if (answer.verdict === 'malicious' || answer.verdict === 'suspicious') return 'flagged'
  return answer.verdict === 'clean' ? 'clean' : 'unknown'
}
