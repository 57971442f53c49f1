import type { Watch } from '../../client/index.ts'
import { listResults } from '../../client/pages.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { confirm } from '../confirm.ts'
import { type CustomerFlags, connectWithKey } from '../connect.ts'
import { formatTable, print, warn } from '../output.ts'
import { EXIT } from '../run.ts'
import { UsageError } from '../usage-error.ts'
import { describePause, describeProgress, formatDollars } from '../watches/describe.ts'

interface UpdateFlags extends CustomerFlags {
  every?: Watch['every']
  maxUsd?: number
  label?: string
  add?: string[]
  remove?: string[]
}

type ConfirmedFlags = CustomerFlags & { yes?: boolean }

export async function list(flags: CustomerFlags): Promise<void> {
  const watches = await connectWithKey(flags).watches.list()
  const rows = watches.map((watch) => [
    watch.watch_id,
    watch.state + (watch.paused_reason ? ` (${watch.paused_reason.replace('_', ' ')})` : ''),
    watch.every,
    watch.subject_count,
    watch.open_findings,
    watch.progress.unknown + watch.progress.pending,
    formatDollars(watch.spent_usd),
    watch.label,
  ])
  const table = formatTable([
    ['WATCH', 'STATE', 'EVERY', 'SUBJECTS', 'OPEN', 'NO VERDICT', 'CHARGED', 'LABEL'],
    ...rows,
  ])
  print(flags.json, { watches }, rows.length > 0 ? table : ['There are no watches. `redshank audit FILE` starts one.'])
}

function printWatch(watch: Watch, { json }: CustomerFlags): void {
  const { monthly_limit_usd: limit } = watch
  const lines = formatTable([
    ['Watch', watch.watch_id],
    ['Label', watch.label],
    ['State', watch.state === 'paused' ? `paused. ${describePause(watch)}` : watch.state],
    ['Checks', `${watch.checks.join(', ')}, on ${countOf(watch.subject_count, 'subject')}`],
    [
      'Runs',
      `${watch.every === 'once' ? 'once' : `every ${watch.every}`}, at ${formatDollars(watch.cost_per_run_usd)}`,
    ],
    ['Limit', limit === null ? null : `${formatDollars(watch.month_spent_usd)} of ${formatDollars(limit)} this month`],
    ['Latest run', describeProgress(watch)],
    ['Next run', watch.next_run_at],
    ['Open findings', watch.open_findings],
  ])
  print(json, watch, lines)
}

export async function show(id: string, flags: CustomerFlags): Promise<void> {
  printWatch(await connectWithKey(flags).watches.get(id), flags)
}

export async function results(id: string, flags: CustomerFlags): Promise<void> {
  const results = await listResults(connectWithKey(flags), id)
  const rows = results.map(({ subject, check, outcome, detail }) => [
    outcome === 'unknown' ? 'NO VERDICT' : outcome.toUpperCase(),
    subject,
    check,
    detail ?? '',
  ])
  print(flags.json, { results }, formatTable([['OUTCOME', 'SUBJECT', 'CHECK', ''], ...rows]))
}

export async function update(id: string, flags: UpdateFlags): Promise<number> {
  const { every, maxUsd: monthly_limit_usd, label, add, remove } = flags
  const change = { every, monthly_limit_usd, label, add, remove }
  if (Object.values(change).every((value) => value === undefined))
    throw new UsageError('Give what to change: --every, --max-usd, --label, --add or --remove.')
  const watch = await connectWithKey(flags).watches.update(id, change)
  printWatch(watch, flags)
  for (const { index, reason } of watch.rejected) warn(`Value ${index + 1} of --add was not added. ${reason}`)
  return watch.rejected.length > 0 ? EXIT.unknown : EXIT.clean
}

export async function pause(id: string, flags: CustomerFlags): Promise<void> {
  printWatch(await connectWithKey(flags).watches.update(id, { paused: true }), flags)
}

export async function resume(id: string, flags: CustomerFlags): Promise<void> {
  printWatch(await connectWithKey(flags).watches.update(id, { paused: false }), flags)
}

export async function run(id: string, flags: ConfirmedFlags): Promise<number> {
  const { watches } = connectWithKey(flags)
  warn(`A run costs at most ${formatDollars((await watches.get(id)).cost_per_run_usd)}.`)
  if (!(await confirm('Go ahead?', flags.yes))) return EXIT.unknown
  printWatch(await watches.run(id), flags)
  return EXIT.clean
}

export async function remove(id: string, flags: ConfirmedFlags): Promise<number> {
  const { watches } = connectWithKey(flags)
  const { subject_count } = await watches.get(id)
  if (!(await confirm(`Erase its ${countOf(subject_count, 'subject')} and all their findings?`, flags.yes)))
    return EXIT.unknown
  print(flags.json, await watches.delete(id), [`Deleted ${id}.`])
  return EXIT.clean
}
