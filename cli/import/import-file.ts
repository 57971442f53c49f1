import { RedshankError } from '../../client/error.ts'
import type { ImportResult } from '../../shared/corpus/import.ts'
import type { RecordKind } from '../../shared/corpus/records.ts'
import type { Tlp } from '../../shared/corpus/tlp.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { peek } from '../../shared/platform/peek.ts'
import { clearProgress, showProgress, warn } from '../output.ts'
import { Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'
import { type Batch, Batcher } from './batches.ts'
import { chooseKind } from './choose-kind.ts'
import { getFields, toKey } from './columns.ts'
import { IndicatorMaker, type IndicatorOptions } from './indicators/indicator-maker.ts'
import { type FormatOptions, openRows } from './read-rows.ts'
import { type Maker, RecordMaker } from './record-maker.ts'
import { noteRejection, noteSkip, type Report } from './report.ts'
import type { Cells, Row } from './row.ts'

export interface ImportOptions extends IndicatorOptions, FormatOptions {
  kind?: RecordKind
  source?: string
  send(request: { kind: RecordKind; source: string; records: Cells[] }): Promise<ImportResult>
}

/** This many rows decide the kind, and which columns are read. */
const SAMPLE_ROWS = 100

/** Streams one file to `send`. The report is filled as it goes, so that it also tells how far a failed import came. */
export async function importFile(path: string, options: ImportOptions, report: Report): Promise<void> {
  try {
    const { format, rows, marking } = await openRows(path, options)
    report.format = format
    const [first, all] = await peek(rows, SAMPLE_ROWS)
    const sample = takeSample(first.flat())
    if (format === 'csv') requireColumns(sample, Object.values(options.columns))
    const namedFields = Object.keys({ ...options.columns, ...options.defaults })
    const kind = options.kind ?? chooseKind(path, sample, namedFields)
    report.kind = kind
    const fields = Object.keys(getFields(kind))
    const stray = namedFields.find((field) => !fields.includes(field))
    if (stray) throw new UsageError(`The kind ${kind} has no field ${stray}. It has: ${fields.join(', ')}.`)
    const maker = kind === 'indicator' ? new IndicatorMaker(sample, options, marking) : new RecordMaker(kind, options)
    await importRows(all, maker, (records) => options.send({ kind, source: report.source, records }), report)
    if (report.imported + report.rejected === 0) report.error = describeEmptyFile(report)
  } catch (error) {
    if (error instanceof RedshankError) report.error = 'was not imported to its end. Importing it again is safe'
    if (!(error instanceof Unreadable)) throw error
    report.error = error.message
  } finally {
    clearProgress()
  }
}

/** A stray record among STIX objects, or among a list's strings, says nothing about the file. */
function takeSample(rows: Row[]): Cells[] {
  const sample = rows.flatMap((row) => ('cells' in row ? [row.cells] : []))
  return sample.length < rows.filter((row) => 'listing' in row).length ? [] : sample.slice(0, SAMPLE_ROWS)
}

function requireColumns(sample: Cells[], named: string[]): void {
  const keys = new Set(sample.flatMap(Object.keys).map(toKey))
  const absent = named
    .flatMap((name) => (keys.has(toKey(name)) ? [] : name.split(',')))
    .find((name) => !keys.has(toKey(name)))
  if (absent) throw new Unreadable(`has no column ${absent}`)
}

function describeEmptyFile({ skipped }: Report): string {
  const reasons = Object.keys(skipped).sort((a, b) => (skipped[b] ?? 0) - (skipped[a] ?? 0))
  return reasons.length > 0 ? `holds no records but those that were skipped (${reasons[0]})` : 'holds no records'
}

async function importRows(
  batches: AsyncIterable<Row[]>,
  maker: Maker,
  send: (records: Cells[]) => Promise<ImportResult>,
  report: Report,
) {
  const reject = (line: number, reason: string) => {
    noteRejection(report, line, reason)
    warn(`${report.file}: line ${line}: ${reason}`)
  }
  const batcher = new Batcher(async ({ records, lines }: Batch) => {
    const { imported, rejected } = await send(records)
    report.imported += imported
    for (const { index, reason } of rejected) reject(lines[index] ?? 0, reason)
    const refused = new Set(rejected.map(({ index }) => index))
    for (const [index, { tlp }] of (records as { tlp?: Tlp }[]).entries())
      if (tlp && !refused.has(index)) report.tlp[tlp] = (report.tlp[tlp] ?? 0) + 1
  })
  try {
    for await (const rows of batches) {
      for (const row of rows) {
        for (const made of 'cells' in row || 'listing' in row ? maker.make(row) : [row]) {
          if ('skipped' in made) noteSkip(report, row.line, made.skipped)
          else if ('fault' in made) reject(row.line, made.fault)
          else await batcher.add(made.record, row.line)
        }
      }
      showProgress(`${report.file}: ${countOf(report.imported, `${report.kind} record`)}, ${report.rejected} rejected`)
    }
  } finally {
    Object.assign(report, maker.describe())
    // What was read before a file broke off is still good.
    await batcher.finish()
  }
}
