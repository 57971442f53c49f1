import { countOf } from '../../shared/platform/count-of.ts'
import { toPrintable } from '../output.ts'
import { toKey } from './columns.ts'
import type { Report } from './import-file.ts'

export function describeReport(report: Report, isDryRun: boolean): string[] {
  const { file, kind, format, source, imported, rejected, ambiguous_dates: ambiguous } = report
  if (!kind) return []
  const columns = Object.entries(report.columns)
  const dropped = columns.filter(([, use]) => use === null).map(([name]) => name)
  const renamed = columns.filter(([name, use]) => use !== null && toKey(use) !== toKey(name))
  const verb = isDryRun ? 'would import' : 'imported'
  return [
    `${file}: ${verb} ${countOf(imported, `${kind} record`)} as source "${source}" (${format}); ${rejected.toLocaleString('en')} rejected.`,
    ...(renamed.length > 0 ? [`  Read: ${renamed.map(([name, use]) => `${name} as ${use}`).join('; ')}`] : []),
    ...(dropped.length > 0 ? [`  Dropped, and never sent: ${dropped.join(', ')}`] : []),
    ...Object.entries(report.skipped).map(([reason, count]) => `  Skipped ${count.toLocaleString('en')}: ${reason}`),
    ...(ambiguous > 0
      ? [`  Left out for an ambiguous date: ${ambiguous}. Run it again with --date-order dmy or mdy.`]
      : []),
  ].map(toPrintable)
}
