import { once } from 'node:events'
import { parseArgs } from 'node:util'
import type { ImportResult } from '../../shared/corpus/import.ts'
import { recordKinds, sourceField } from '../../shared/corpus/records.ts'
import { validate } from '../../shared/identifiers/validate.ts'
import { parseChoice } from '../arguments.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { describeReport } from '../import/describe-report.ts'
import { createReport, type ImportOptions, importFile, type Report } from '../import/import-file.ts'
import { FORMATS } from '../import/read-rows.ts'
import { warn } from '../output.ts'
import { type Command, EXIT } from '../run.ts'
import { UsageError } from '../usage-error.ts'

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const
const pairs = { type: 'string', multiple: true } as const
const options = {
  ...serviceOptions,
  ...{
    kind: text,
    source: text,
    format: text,
    'date-order': text,
    family: text,
    header: text,
    column: pairs,
    set: pairs,
  },
  ...{ 'dry-run': flag, 'no-publish': flag, strict: flag },
}
const parse = (args: string[]) => parseArgs({ args, options, allowPositionals: true })
type Flags = ReturnType<typeof parse>['values']

export const importFiles: Command = async (args) => {
  const { values: flags, positionals: paths } = parse(args)
  if (paths.length === 0) throw new UsageError('Name a file to import, or - for standard input. See --help.')
  const settings = readOptions(flags)
  const isDryRun = flags['dry-run'] === true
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
  const choose = <Choice extends string>(name: 'kind' | 'format' | 'date-order', choices: readonly Choice[]) =>
    flags[name] === undefined ? undefined : parseChoice(`--${name}`, flags[name], choices)
  return {
    source: source.value,
    kind: choose('kind', recordKinds),
    format: choose('format', FORMATS),
    dateOrder: choose('date-order', ['dmy', 'mdy'] as const),
    header: flags.header?.split(',').map((name) => name.trim()),
    columns: readPairs('--column', flags.column),
    defaults: { ...readPairs('--set', flags.set), ...(flags.family && { family: flags.family }) },
    send: flags['dry-run'] ? rehearse(flags) : sendToService(flags),
  }
}

function readPairs(name: string, given: string[] = []): Record<string, string> {
  return Object.fromEntries(
    given.map((pair) => {
      const [, field, value] = /^(\w+)=(.+)$/s.exec(pair) ?? []
      if (!field || !value) throw new UsageError(`${name} takes a field, = and a value, as in domain=site.`)
      return [field, value]
    }),
  )
}

function sendToService(flags: Flags): ImportOptions['send'] {
  const admin = connectAsOperator(flags)
  return (request) => admin<ImportResult>('corpus/import', { ...request, publish: !flags['no-publish'] })
}

function rehearse({ json }: Flags): ImportOptions['send'] {
  return async ({ records }) => {
    if (json && !process.stdout.write(records.map((record) => `${JSON.stringify(record)}\n`).join('')))
      await once(process.stdout, 'drain')
    return { imported: records.length, rejected: [] }
  }
}
