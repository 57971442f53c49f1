import * as z from 'zod'
import { SEVERITIES, type Severity } from '../../../platform/severity.ts'
import { type Evidence, getCoverage, NoVerdict } from '../../../verdicts/coverage.ts'
import type { Reading, Unanswered } from '../../../verdicts/reading.ts'
import { getSourceTitle } from '../../../verdicts/sources.ts'

export const riskSchema = z.enum([...SEVERITIES, 'UNKNOWN'])
export type Risk = z.infer<typeof riskSchema>

/** What ties an indicator to others. */
export interface Ties {
  family: string | null
  fingerprints: string[]
  exfilHosts: string[]
}

/** The outcome of one sub-check on one indicator. */
export interface Probe {
  evidence: Evidence
  /** Null where it has no opinion, as for a page that is no known kit. */
  risk: Risk | null
  data: object
  ties?: Ties
}

export const probeResultSchema = z.looseObject({
  status: z.enum(['ok', 'degraded', 'failed', 'not_configured']),
  flagged: z.boolean().nullable(),
  detail: z.string().optional().describe('What is missing'),
})

/** A sub-check that has nothing to say but why. */
export function toLostProbe(...gaps: Unanswered[]): Probe {
  return { evidence: { restsOn: gaps, flagged: false }, risk: null, data: {} }
}

/** A sub-check that rests on one reading. `judge` gives the severity of its finding, or null without one. */
export function toProbe<T>(
  reading: Reading<T>,
  judge: (value: T) => { severity: Severity | null; data: object },
): Probe {
  if (!reading.ok) return toLostProbe(reading)
  const { severity, data } = judge(reading.value)
  return { evidence: { restsOn: [reading], flagged: severity !== null }, risk: severity ?? 'LOW', data }
}

/** For the `catch` of another check's `run`. */
export function recoverGaps(error: unknown): Probe {
  if (error instanceof NoVerdict) return toLostProbe(...error.gaps)
  throw error
}

/** The deployment has none of the sources that it rests on. */
export function isLacking({ evidence: { restsOn, flagged } }: Probe): boolean {
  return !flagged && restsOn.length > 0 && restsOn.every(({ status }) => /^not_(configured|loaded)$/.test(status))
}

export function describeProbe(probe: Probe): z.infer<typeof probeResultSchema> {
  const { evidence, data } = probe
  const { degraded, flagged } = getCoverage(evidence)
  if (!degraded) return { ...data, status: 'ok', flagged }
  const detail = evidence.restsOn
    .filter(({ status }) => status !== 'ok')
    .map((reading) => `${getSourceTitle(reading.source)} ${reading.reason ?? 'is stale'}.`)
    .join(' ')
  if (isLacking(probe)) return { status: 'not_configured', flagged: null, detail }
  const hasAnswer = flagged || evidence.restsOn.some(({ ok }) => ok)
  return { ...data, status: hasAnswer ? 'degraded' : 'failed', flagged: flagged || null, detail }
}
