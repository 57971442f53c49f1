import type { Severity } from '../platform/severity.ts'

/** One fact about one subject, such as one breach, one infected device or one lookalike. */
export interface Finding {
  /** Tells it from the subject's other findings of the same check, and stays the same from run to run. */
  key: string
  severity: Severity
  /** What was found, in a line. It does not repeat the subject. */
  title: string
  /** What to do about it, in whole sentences. */
  action: string
  /** The few facts behind it, as JSON. A watch rewrites a finding when these change, so they hold no running count of days. */
  evidence: Record<string, unknown>
  /** When it happened, in epoch ms, if that is known. Among findings of one severity the newest ranks first. */
  occurredAt?: number
}

export const SUBJECT_KINDS = ['email', 'phone', 'domain', 'wallet'] as const
export type SubjectKind = (typeof SUBJECT_KINDS)[number]

/** How a watch asks a check about one of its subjects. */
export interface Watching<Request> {
  subject: SubjectKind
  /** The subject is in its normal form. */
  toRequest(subject: string): Request
}
