import * as z from 'zod'
import { bySeverity, type Severity } from '../platform/severity.ts'
import { DAY, parseTimestamp, toDay } from '../platform/time.ts'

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

export const BY_EMAIL: Watching<{ email: string }> = { subject: 'email', toRequest: (email) => ({ email }) }
export const BY_DOMAIN: Watching<{ domain: string }> = { subject: 'domain', toRequest: (domain) => ({ domain }) }

/** A comparator that puts the worst first: by severity, then the newest, then by key. */
export function byRank(a: Finding, b: Finding): number {
  return bySeverity(a, b) || (b.occurredAt ?? 0) - (a.occurredAt ?? 0) || (a.key < b.key ? -1 : Number(a.key > b.key))
}

/** Worst first, with one finding for each key. The order in which a source gave them does not matter. */
export function rankFindings(findings: Finding[]): Finding[] {
  const byEvidence = (a: Finding, b: Finding) => (JSON.stringify(a.evidence) < JSON.stringify(b.evidence) ? -1 : 1)
  const ranked = findings.toSorted((a, b) => byRank(a, b) || byEvidence(a, b))
  return [...Map.groupBy(ranked, ({ key }) => key).values()].flatMap((same) => same.slice(0, 1))
}

/** What to do about all of them, in their order, with each sentence said once. */
export function joinActions(findings: { action: string }[]): string {
  return [...new Set(findings.flatMap(({ action }) => action.split(/(?<=\.) (?=\p{Lu})/u)))].join(' ')
}

/** For the `output` of a check whose answer has no advice but that of its findings. */
export const adviceShape = { recommendation: z.string().optional().describe('What to do, if anything was found.') }

export function advise(findings: Finding[]): { recommendation?: string } {
  return findings.length > 0 ? { recommendation: joinActions(findings) } : {}
}

/** A source's date as a finding's `occurredAt`. */
export function readTime(text: string | null | undefined): number | undefined {
  return parseTimestamp(text) ?? undefined
}

/** An unknown date counts as recent. */
export function isWithinDays(occurredAt: number | undefined, days: number): boolean {
  return occurredAt === undefined || Date.now() - occurredAt <= days * DAY
}

/** The end of a title: " on 2024-03-01", or nothing. */
export function onDay(occurredAt: number | undefined): string {
  return occurredAt === undefined ? '' : ` on ${toDay(occurredAt)}`
}

/** Stolen access is mostly sold and used within this time. */
export const FRESH_THEFT_DAYS = 90

/** For access that was stolen and may still work. `worth` is what it opens. A fresh theft ranks higher than that. */
export function rateTheft(worth: Severity, stolenAt: number | undefined): Severity {
  if (!isWithinDays(stolenAt, FRESH_THEFT_DAYS)) return worth === 'LOW' ? 'MEDIUM' : worth
  return worth === 'CRITICAL' || worth === 'HIGH' ? 'CRITICAL' : 'HIGH'
}
