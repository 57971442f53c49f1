import { basename } from 'node:path'
import { RedshankError } from '../../client/error.ts'
import type { ImportResult } from '../../shared/corpus/import.ts'
import type { RecordKind } from '../../shared/corpus/records.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { clearProgress, showProgress, warn } from '../output.ts'
import { peek, Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'
import { type Batch, Batcher } from './batches.ts'
import type { Format } from './choices.ts'
import { detectKind, getFields, toKey } from './columns.ts'
import { type FormatOptions, openRows } from './read-rows.ts'
import { type MappingOptions, RecordMaker } from './record-maker.ts'
import type { Cells, Row } from './row.ts'

export interface ImportOptions extends MappingOptions, FormatOptions {
  kind?: RecordKind
  source?: string
  send(request: { kind: RecordKind; source: string; records: Cells[] }): Promise<ImportResult>
}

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
  /** What each column became; null where it was dropped. */
  columns: Record<string, string | null>
  /** Why the file was not imported to its end. */
  error: string | null
}

const MOST_REJECTIONS_KEPT = 1000
/** The columns of this many rows decide the kind. */
const SAMPLE_ROWS = 100

export function createReport(path: string, options: ImportOptions): Report {
  const file = path === '-' ? 'stdin' : path
  const source = options.source ?? basename(file).slice(0, 200)
  const counts = { imported: 0, rejected: 0, ambiguous_dates: 0 }
  return { file, format: null, kind: null, source, ...counts, rejections: [], skipped: {}, columns: {}, error: null }
}

/** Streams one file to `send`. The report is filled as it goes, so that it also tells how far a failed import came. */
export async function importFile(path: string, options: ImportOptions, report: Report): Promise<void> {
  try {
    const { format, rows } = await openRows(path, options)
    report.format = format
    const [sample, all] = await peek(rows, SAMPLE_ROWS)
    const columns = listColumns(sample.flat())
    const absent = Object.values(options.columns).find((name) => !columns.some((one) => toKey(one) === toKey(name)))
    if (absent && format === 'csv') throw new Unreadable(`has no column ${absent}`)
    report.kind = options.kind ?? detectKind([...columns, ...Object.keys({ ...options.columns, ...options.defaults })])
    if (!report.kind)
      throw new Unreadable('has columns that could be indicators, or name victims. Say which with --kind')
    const fields = Object.keys(getFields(report.kind))
    const stray = Object.keys({ ...options.columns, ...options.defaults }).find((field) => !fields.includes(field))
    if (stray) throw new UsageError(`The kind ${report.kind} has no field ${stray}. It has: ${fields.join(', ')}.`)
    await importRows(all, report.kind, options, report)
    if (report.imported + report.rejected === 0) report.error = 'holds no records'
  } catch (error) {
    if (error instanceof RedshankError) report.error = 'was not imported to its end. Importing it again is safe'
    if (!(error instanceof Unreadable)) throw error
    report.error = error.message
  } finally {
    clearProgress()
  }
}

function listColumns(sample: Row[]): string[] {
  return sample.slice(0, SAMPLE_ROWS).flatMap((row) => ('cells' in row ? Object.keys(row.cells) : []))
}

async function importRows(batches: AsyncIterable<Row[]>, kind: RecordKind, options: ImportOptions, report: Report) {
  const reject = (line: number, reason: string) => {
    if (report.rejected++ < MOST_REJECTIONS_KEPT) report.rejections.push({ line, reason })
    warn(`${report.file}: line ${line}: ${reason}`)
  }
  const maker = new RecordMaker(kind, options)
  const batcher = new Batcher(async ({ records, lines }: Batch) => {
    const { imported, rejected } = await options.send({ kind, source: report.source, records })
    report.imported += imported
    for (const { index, reason } of rejected) reject(lines[index] ?? 0, reason)
  })
  try {
    for await (const rows of batches) {
      for (const row of rows) {
        if ('skipped' in row) report.skipped[row.skipped] = (report.skipped[row.skipped] ?? 0) + 1
        else if ('fault' in row) reject(row.line, row.fault)
        else {
          const made = maker.make(row.cells)
          if (made.ok) await batcher.add(made.value, row.line)
          else reject(row.line, made.reason)
        }
      }
      showProgress(`${report.file}: ${countOf(report.imported, `${kind} record`)}, ${report.rejected} rejected`)
    }
  } finally {
    Object.assign(report, { columns: maker.getColumns(), ambiguous_dates: maker.ambiguousDates })
    // What was read before a file broke off is still good.
    await batcher.finish()
  }
}
