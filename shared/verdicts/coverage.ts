import * as z from 'zod'
import { adviseOnRetry, Refusal } from '../platform/errors.ts'
import type { Answered, Reading, Unanswered } from './reading.ts'
import { getSourceTitle, isCorpusPart } from './sources.ts'

/** Least to most worrying. A source that was read several times is reported by its worst reading. */
const STATUSES = [
  'ok',
  'skipped',
  'stale',
  'not_configured',
  'not_loaded',
  'timeout',
  'failed',
  'rate_limited',
] as const

export const consultedSchema = z.object({
  source: z.string(),
  status: z.enum(STATUSES),
  as_of: z.string().nullable(),
  detail: z.string().optional(),
})
export type Consulted = z.infer<typeof consultedSchema>

export interface Evidence {
  /** The readings that the verdict rests on. */
  restsOn: Reading<unknown>[]
  /** Readings whose loss degrades nothing; also a first choice that failed before its fallback answered. */
  enrichedBy?: Reading<unknown>[]
  /** Something was found, by any source. */
  flagged: boolean
  /** The check examined its input itself, as a scan of text does, so it needs no source. */
  examinedInput?: boolean
}

export interface Coverage {
  flagged: boolean
  /** Something looked where the subject would have been. Without that, finding nothing is no verdict. */
  covered: boolean
  degraded: boolean
  consulted: Consulted[]
}

/** None of the sources that a verdict rests on answered. */
export class NoVerdict extends Refusal {
  readonly gaps: Unanswered[]

  constructor(gaps: Unanswered[], throttledStatus: 429 | 502 = 429) {
    const waits = gaps.filter((gap) => gap.status === 'rate_limited').map((gap) => gap.retryAfter ?? 5)
    const retryable = gaps.some((gap) => !gap.permanent)
    const causes = new Set(gaps.map((gap) => `${getSourceTitle(gap.source)} ${gap.reason}`))
    const message = `No verdict: ${[...causes].join('; ')}. ${adviseOnRetry(retryable)}`
    const isMissing = gaps.every(({ status }) => status === 'not_configured' || status === 'not_loaded')
    const fault = gaps.every(({ cause }) => cause === 'not_covered') ? 'no_verdict' : 'source_unavailable'
    const code = waits.length > 0 ? 'rate_limited' : isMissing ? 'not_configured' : fault
    const status = gaps.every((gap) => isCorpusPart(gap.source)) ? 500 : 502
    const extras =
      waits.length > 0 ? { status: throttledStatus, retryAfter: Math.max(1, ...waits) } : ({ status } as const)
    super(code, message, { retryable, ...extras })
    this.gaps = gaps
  }
}

/** For a source whose loss is an error, whatever the others found. */
export function requireAnswer<T>(reading: Reading<T>): Answered<T> {
  if (!reading.ok) throw new NoVerdict([reading])
  return reading
}

/** Applies the verdict rules to one subject. Throws `NoVerdict` where nothing answered and nothing was found. */
export function assess(evidence: Evidence): Coverage {
  const gaps = evidence.restsOn.filter((reading) => !reading.ok)
  if (!evidence.flagged && gaps.length > 0 && gaps.length === evidence.restsOn.length) throw new NoVerdict(gaps)
  return getCoverage(evidence)
}

/**
 * For a check that reports on each of its subjects. One that no source could have seen is an answer in itself, so only
 * the loss of the source is an error.
 */
export function assessEach(evidence: Evidence): Coverage & { hasCompleteItem: boolean } {
  const isReachable = evidence.restsOn.some((reading) => !reading.ok && reading.cause === 'not_covered')
  return {
    ...(isReachable ? getCoverage(evidence) : assess(evidence)),
    hasCompleteItem: evidence.restsOn.some(({ status }) => status === 'ok'),
  }
}

/** The evidence of a batch, from that of its items. */
export function mergeEvidence(items: Evidence[]): Evidence {
  return {
    restsOn: items.flatMap((item) => item.restsOn),
    enrichedBy: items.flatMap((item) => item.enrichedBy ?? []),
    flagged: items.some((item) => item.flagged),
    examinedInput: items.some((item) => item.examinedInput),
  }
}

/** As `assess`, but total loss only degrades: for an item of a batch, or a check that never fails. */
export function getCoverage({ restsOn, enrichedBy = [], flagged, examinedInput = false }: Evidence): Coverage {
  return {
    flagged,
    covered: examinedInput || restsOn.some((reading) => reading.status === 'ok'),
    degraded: restsOn.some((reading) => reading.status !== 'ok'),
    consulted: listConsulted([...restsOn, ...enrichedBy]),
  }
}

function listConsulted(readings: Reading<unknown>[]): Consulted[] {
  return [...Map.groupBy(readings, ({ source }) => source)].map(([source, all]) => {
    const worst = all.reduce((a, b) => (STATUSES.indexOf(b.status) > STATUSES.indexOf(a.status) ? b : a))
    // Each type that the corpus lacks and each feed that lags is named. A provider's faults are much alike.
    const reasons = new Set((isCorpusPart(source) ? all : [worst]).flatMap(({ reason }) => reason ?? []))
    const detail = [...reasons].map((reason) => `${getSourceTitle(source)} ${reason}.`).join(' ')
    return { source, status: worst.status, as_of: worst.ok ? worst.asOf : null, ...(detail && { detail }) }
  })
}
