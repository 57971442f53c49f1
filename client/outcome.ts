import type { Outcome, ScanResult } from './types.ts'

type Answer = { outcome: Outcome; degraded: boolean }

/** Tells flagged, clean and no verdict apart, for a check's answer or a scan's result. Degraded is never clean. */
export function getOutcome(answer: Answer | Pick<ScanResult, 'verdict'>): Outcome {
  if ('outcome' in answer) {
    if (answer.outcome === 'flagged') return 'flagged'
    return answer.outcome === 'clean' && !answer.degraded ? 'clean' : 'unknown'
  }
  if (answer.verdict === 'malicious' || answer.verdict === 'suspicious') return 'flagged'
  return answer.verdict === 'clean' ? 'clean' : 'unknown'
}

/** The outcome of a check together with the scan that it started. The scan undoes neither a finding nor a gap. */
export function getScannedOutcome(answer: Answer, scan: Pick<ScanResult, 'verdict'>): Outcome {
  const stands = answer.outcome === 'flagged' || (answer.degraded && scan.verdict === 'clean')
  return getOutcome(stands ? answer : scan)
}
