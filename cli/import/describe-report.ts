import { isRestricted, TLP_LEVELS } from '../../shared/corpus/tlp.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { toPrintable } from '../output.ts'
import { toKey } from './columns.ts'
import type { Report } from './report.ts'

const MOST_LINES_SHOWN = 5

export function describeReport(report: Report, isDryRun: boolean): string[] {
  const { file, kind, format, source, imported, rejected, ambiguous_dates: ambiguous } = report
  if (!kind) return []
  const verb = isDryRun ? 'would import' : 'imported'
  return [
    `${file}: ${verb} ${countOf(imported, `${kind} record`)} as source "${source}" (${format}); ${rejected.toLocaleString('en')} rejected.`,
    ...describeMarkings(report),
    ...describeColumns(report),
    ...describeSkips(report),
    ...(ambiguous > 0
      ? [`  Left out for an ambiguous date: ${ambiguous}. Run it again with --date-order dmy or mdy.`]
      : []),
  ].map(toPrintable)
}

function describeMarkings({ tlp }: Report): string[] {
  return TLP_LEVELS.filter((level) => tlp[level]).map((level) => {
    const meaning = level === 'amber+strict' ? ', for your own organisation only' : ''
    const effect = isRestricted(level) ? ', stored and never published' : ''
    return `  Marked TLP:${level.toUpperCase()}${meaning}: ${tlp[level]?.toLocaleString('en')}${effect}`
  })
}

function describeColumns({ columns, left_out_columns: leftOut }: Report): string[] {
  const uses = Object.entries(columns)
  const read = uses.flatMap(([name, use]) => (use ? [toKey(use) === toKey(name) ? name : `${name} as ${use}`] : []))
  const dropped = uses.filter(([name, use]) => use === null && !Object.hasOwn(leftOut, name)).map(([name]) => name)
  return [
    ...(read.length > 0 ? [`  Read: ${read.join('; ')}`] : []),
    ...(dropped.length > 0 ? [`  Dropped, and never sent: ${dropped.join(', ')}`] : []),
    ...Object.entries(leftOut).map(
      ([name, why]) => `  Left out the indicators in the column ${name}: ${why}. --column value=NAME,NAME chooses`,
    ),
  ]
}

function describeSkips({ skipped, skipped_lines }: Report): string[] {
  return Object.entries(skipped).map(([reason, count]) => {
    const lines = skipped_lines[reason] ?? []
    const shown = `${lines.slice(0, MOST_LINES_SHOWN).join(', ')}${lines.length > MOST_LINES_SHOWN ? ', …' : ''}`
    return `  Skipped ${count.toLocaleString('en')}: ${reason} (${lines.length === 1 ? 'line' : 'lines'} ${shown})`
  })
}
