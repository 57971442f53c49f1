import { once } from 'node:events'
import type { ImportResult } from '../../shared/corpus/import.ts'
import { sourceField } from '../../shared/corpus/records.ts'
import { tlpField } from '../../shared/corpus/tlp.ts'
import { validate } from '../../shared/identifiers/validate.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { describeReport } from '../import/describe-report.ts'
import { type ImportOptions, importFile } from '../import/import-file.ts'
import { createReport, type Report } from '../import/report.ts'
import { warn } from '../output.ts'
import { EXIT } from '../run.ts'
import { UsageError } from '../usage-error.ts'

interface Flags
  extends ServiceFlags,
    Pick<ImportOptions, 'kind' | 'source' | 'format' | 'encoding' | 'dateOrder' | 'include'> {
  family?: string
  tlp?: string
  header?: string
  column?: Record<string, string>
  set?: Record<string, string>
  publish: boolean
  dryRun?: boolean
  strict?: boolean
}

export async function importFiles(paths: string[], flags: Flags): Promise<number> {
  const settings = readOptions(flags)
  const isDryRun = flags.dryRun === true
  const reports: Report[] = []
  try {
    for (const path of paths) {
      const report = createReport(path, settings)
      reports.push(report)
      await importFile(path, settings, report).finally(() => {
        // With --json, standard output is for the script alone.
        for (const line of describeReport(report, isDryRun)) console[flags.json ? 'error' : 'log'](line)
        if (report.error) warn(`redshank: ${report.file} ${report.error}.`)
      })
    }
  } finally {
    if (flags.json && !isDryRun) console.log(JSON.stringify({ files: reports }, null, 2))
  }
  const needsMending = ({ error, ambiguous_dates, imported, rejected }: Report) =>
    error || ambiguous_dates > 0 || imported === 0 || (flags.strict && rejected > 0)
  return reports.some(needsMending) ? EXIT.badData : 0
}

function readOptions(flags: Flags): ImportOptions {
  const source = validate(sourceField.optional(), flags.source, '--source')
  if (!source.ok) throw new UsageError(source.reason)
  const tlp = validate(tlpField.optional(), flags.tlp, '--tlp')
  if (!tlp.ok) throw new UsageError(tlp.reason)
  return {
    source: source.value,
    tlp: tlp.value,
    include: flags.include,
    kind: flags.kind,
    format: flags.format,
    encoding: flags.encoding,
    dateOrder: flags.dateOrder,
    header: flags.header?.split(',').map((name) => name.trim()),
    columns: flags.column ?? {},
    defaults: { ...flags.set, ...(flags.family && { family: flags.family }) },
    send: flags.dryRun ? rehearse(flags) : sendToService(flags),
  }
}

function sendToService(flags: Flags): ImportOptions['send'] {
  const admin = connectAsOperator(flags)
  return (request) => admin<ImportResult>('corpus/import', { ...request, publish: flags.publish })
}

function rehearse({ json }: Flags): ImportOptions['send'] {
  return async ({ records }) => {
    if (json && !process.stdout.write(records.map((record) => `${JSON.stringify(record)}\n`).join('')))
      await once(process.stdout, 'drain')
    return { imported: records.length, rejected: [] }
  }
}
