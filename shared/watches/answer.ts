import type { CommonData } from '../checks/check.ts'
import type { Finding } from '../checks/finding.ts'
import { isWithinDomain } from '../identifiers/domain.ts'
import { bySeverity } from '../platform/severity.ts'
import type { Consulted } from '../verdicts/coverage.ts'
import type { Outcome } from '../verdicts/judge.ts'
import { BRAND_CHECK } from './brands.ts'
import type { WatchableCheck } from './watchable.ts'

/** What a watch takes from a check's answer. */
export interface Answer {
  outcome: Outcome
  detail: string | null
  findings: Finding[]
  /** No source was out of order. */
  isWhole: boolean
  /** Whether an earlier finding that it lacks is gone. */
  canResolve(evidence: Finding['evidence']): boolean
  /** Asking again soon could give more. */
  mayImprove: boolean
}

const PASSING_FAULTS: Consulted['status'][] = ['failed', 'timeout', 'rate_limited']

/** Nothing at or under `allow` is a lookalike. */
export function readAnswer(check: WatchableCheck, data: CommonData & Record<string, unknown>, allow: string[]): Answer {
  const isBrand = check.name === BRAND_CHECK
  const found = check.findings(data)
  const findings = found.filter(({ key }) => !isBrand || !allow.some((domain) => isWithinDomain(key, domain)))
  const isComplete = data.outcome !== 'unknown' && !data.degraded && !data.truncated
  const isAllAllowed = found.length > 0 && findings.length === 0
  const outcome = isAllAllowed ? (isComplete ? 'clean' : 'unknown') : data.outcome

  const mayImprove = data.consulted.some(({ status }) => PASSING_FAULTS.includes(status))
  const isWhole = !mayImprove && !data.consulted.some(({ status }) => status === 'stale')
  const gaps = data.consulted.filter(({ status }) => status !== 'ok').flatMap(({ detail }) => detail ?? [])
  const doubt = `${outcome === 'unknown' ? 'No verdict' : 'There may be more'}. ${gaps.join(' ')}`.trim()
  const detail = [summarise(findings), !isComplete && doubt].filter(Boolean).join(' ') || null
  // A source that only enriches a check can still be what a finding came from, unless the check knows better.
  const canResolve = isComplete ? (check.hasLookedFor?.(data) ?? (() => isWhole)) : () => false
  return { outcome, detail, findings, isWhole, canResolve, mayImprove }
}

function summarise(findings: Finding[]): string | undefined {
  const [worst, ...others] = findings.toSorted(bySeverity)
  return worst && `${worst.title.replace(/\.$/, '')}${others.length > 0 ? `, and ${others.length} more` : ''}.`
}
