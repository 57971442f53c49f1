import type { Finding } from '../../client/index.ts'
import { listFindings } from '../../client/pages.ts'
import { chunk } from '../../shared/platform/chunk.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { writeCsv } from '../../shared/platform/csv.ts'
import { type CustomerFlags, connectWithKey } from '../connect.ts'
import { formatTable, print, toPrintable, warn } from '../output.ts'
import { EXIT } from '../run.ts'

interface ListFlags extends CustomerFlags {
  watch?: string
  status?: Finding['status'] | 'any'
  severity?: string
  csv?: boolean
}

const COLUMNS = [
  'severity',
  'subject',
  'ref',
  'title',
  'action',
  'check',
  'status',
  'first_seen',
  'finding_id',
] as const
const IDS_A_CALL = 1000

export async function list(flags: ListFlags): Promise<void> {
  const status = flags.status === 'any' ? undefined : (flags.status ?? 'open')
  const severity = flags.severity?.toUpperCase() as Finding['severity'] | undefined
  const findings = await listFindings(connectWithKey(flags), { watch_id: flags.watch, status, severity })
  if (flags.csv) {
    process.stdout.write(writeCsv([[...COLUMNS], ...findings.map((one) => COLUMNS.map((name) => one[name] ?? ''))]))
    return
  }
  const rows = formatTable(
    findings.map((one) => [one.severity, one.finding_id, one.status, one.subject + (one.ref ? ` (${one.ref})` : '')]),
  )
  const lines = findings.flatMap(({ title, action }, at) => [
    rows[at] ?? '',
    ...[`${title}.`, action].map((line) => `  ${toPrintable(line)}`),
  ])
  const count = `${countOf(findings.length, `${status ?? ''} finding`.trim())}.`
  print(flags.json, { findings }, [
    ...lines,
    findings.length > 0 ? count : `${count} \`redshank watches\` shows what has no verdict.`,
  ])
}

/** The command that gives findings this status. */
export function markAs(status: 'open' | 'acknowledged' | 'dismissed') {
  return async (ids: string[], flags: CustomerFlags): Promise<number> => {
    const client = connectWithKey(flags)
    const done = { updated: 0, skipped: [] as string[] }
    for (const some of chunk(ids, IDS_A_CALL)) {
      const { updated, skipped } = await client.findings.update(some, status)
      done.updated += updated
      done.skipped.push(...skipped)
    }
    print(flags.json, done, [`${countOf(done.updated, 'finding')} now ${status}.`])
    for (const id of done.skipped) warn(`${id} is no finding of this account, or is resolved.`)
    return done.skipped.length > 0 ? EXIT.usage : EXIT.clean
  }
}
