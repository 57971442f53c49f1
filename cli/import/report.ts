import { basename } from 'node:path'
import type { RecordKind } from '../../shared/corpus/records.ts'
import type { Tlp } from '../../shared/corpus/tlp.ts'
import type { Format } from './choices.ts'

/** What became of one file. */
export interface Report {
  file: string
  format: Format | null
  kind: RecordKind | null
  source: string
  imported: number
  rejected: number
  ambiguous_dates: number
  /** The first of the rejected rows. All of them go to standard error. */
  rejections: { line: number; reason: string }[]
  /** Entries that are no records, by reason. */
  skipped: Record<string, number>
  /** The first lines on which each reason applied. */
  skipped_lines: Record<string, number[]>
  /** What each column became; null where it was dropped. */
  columns: Record<string, string | null>
  /** Why a column that holds indicators was dropped. */
  left_out_columns: Record<string, string>
  /** The imported indicators that are marked, by level. */
  tlp: Partial<Record<Tlp, number>>
  /** Why the file was not imported to its end. */
  error: string | null
}

const MOST_LINES_KEPT = 1000
/** A reason may name a member of a JSON document, which can have any number. */
const MOST_REASONS = 100

export function createReport(path: string, options: { source?: string }): Report {
  const file = path === '-' ? 'stdin' : path
  const source = options.source ?? basename(file).slice(0, 200)
  const counts = { imported: 0, rejected: 0, ambiguous_dates: 0 }
  const details = { rejections: [], skipped: {}, skipped_lines: {}, columns: {}, left_out_columns: {}, tlp: {} }
  return { file, format: null, kind: null, source, ...counts, ...details, error: null }
}

export function noteRejection(report: Report, line: number, reason: string): void {
  if (report.rejected++ < MOST_LINES_KEPT) report.rejections.push({ line, reason })
}

export function noteSkip({ skipped, skipped_lines }: Report, line: number, given: string): void {
  const reason = given in skipped || Object.keys(skipped).length < MOST_REASONS ? given : 'for other reasons'
  skipped[reason] = (skipped[reason] ?? 0) + 1
  const lines = skipped_lines[reason] ?? []
  if (lines.length < MOST_LINES_KEPT && lines.at(-1) !== line) lines.push(line)
  skipped_lines[reason] = lines
}
