import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { type Client, RedshankError, type Watch } from '../../client/index.ts'
import { listFindings, listResults } from '../../client/pages.ts'
import type { StaffList } from '../../shared/engines/staff/staff-list.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { writeCsv } from '../../shared/platform/csv.ts'
import { toUsd } from '../../shared/platform/money.ts'
import { MOST_SUBJECTS } from '../../shared/watches/watch.ts'
import { findChecks, watchableChecks } from '../../shared/watches/watchable.ts'
import { type Earlier, FRESH_DAYS, findEarlier, isStale, toLabel } from '../audit/find-earlier.ts'
import { follow } from '../audit/follow.ts'
import type { Order } from '../audit/quote.ts'
import { assessPeople, getAuditOutcome, STANDINGS, toRows } from '../audit/report.ts'
import { agree, type Plan, planNew, planNext, type StartFlags } from '../audit/start.ts'
import { type CustomerFlags, connectWithKey } from '../connect.ts'
import { print, toPrintable, warn } from '../output.ts'
import { type ListFlags, readStaff } from '../read-list.ts'
import { EXIT } from '../run.ts'
import { UsageError } from '../usage-error.ts'
import { describePause, formatDollars } from '../watches/describe.ts'

interface Flags extends CustomerFlags, ListFlags, StartFlags {
  checks?: string[]
  out?: string
  watch?: string
}

const USUAL_CHECKS = ['breach', 'infostealer']
const MOST_FAULTS_SHOWN = 10
const INTERRUPTED = 130
const PICK_UP = 'Run the same command to pick it up. Nothing is paid twice.'

export async function audit(path: string, flags: Flags): Promise<number> {
  const client = connectWithKey(flags)
  const out = flags.out ?? `${path === '-' ? 'staff' : basename(path).replace(/\.\w+(\.gz)?$/, '')}-audit.csv`
  if (out === '-' && flags.json) throw new UsageError('--json and --out - would share standard output. Give one.')
  if (!flags.dryRun && out !== '-') requireWritable(out, path)
  try {
    return await runAudit(client, path, out, flags)
  } catch (error) {
    if (!(error instanceof RedshankError && error.retryable)) throw error
    warn(`redshank: ${error.message} If the audit has started, it goes on. ${PICK_UP}`)
    return EXIT.unknown
  }
}

async function runAudit(client: Client, path: string, out: string, flags: Flags): Promise<number> {
  const named = flags.watch ? await client.watches.get(flags.watch) : undefined
  const { list, order } = await readOrder(path, named?.checks ?? flags.checks ?? USUAL_CHECKS, flags)
  const earlier = named
    ? { watch: named, results: await listResults(client, named.watch_id) }
    : await choose(client, order, flags)
  const plan = await (earlier
    ? planNext(client, order, earlier, flags)
    : planNew(client, order, toLabel(basename(path)), flags))
  if (!(await agree(plan, flags.every ?? earlier?.watch.every ?? 'once', flags))) {
    const { price, seconds } = plan.due
    const quote = { watch_id: earlier?.watch.watch_id ?? null, price_usd: toUsd(price), estimated_seconds: seconds }
    print(flags.json, quote, ['Nothing was started.'])
    return flags.dryRun ? EXIT.clean : EXIT.unknown
  }

  process.once('SIGINT', () => {
    warn(`The audit goes on in the service, unless you pause it with \`redshank watches\`. ${PICK_UP}`)
    process.exit(INTERRUPTED)
  })
  const started = await plan.start()
  if (!earlier) warn(`Started ${started.watch_id}. You can interrupt this, and run it again to pick it up.`)
  const watch = await follow(client, started.watch_id)
  return report(client, { list, plan, watch }, out, flags)
}

/** Before anything is paid for. */
function requireWritable(out: string, source: string): void {
  const [target, input] = [out, source].map((path) => (existsSync(path) ? statSync(path) : undefined))
  if (target?.isDirectory()) throw new UsageError(`${out} is a folder. Give --out a file.`)
  if (target && target.ino === input?.ino && target.dev === input.dev)
    throw new UsageError(`${out} is the list itself. Give --out another file.`)
  try {
    accessSync(target ? out : `${dirname(out)}/.`, constants.W_OK)
  } catch {
    throw new UsageError(`${out} cannot be written. Give --out another file.`)
  }
}

async function readOrder(path: string, names: string[], flags: Flags): Promise<{ list: StaffList; order: Order }> {
  const checks = findChecks(names)
  const unknown = names.find((name) => !checks.some((check) => check.name === name))
  if (unknown !== undefined)
    throw new UsageError(
      `An audit cannot run "${unknown}". Choose from: ${watchableChecks.map(({ name }) => name).join(', ')}.`,
    )
  const list = await readStaff(path, [...new Set(checks.map(({ watch }) => watch.subject))], flags)
  const faults = list.people.flatMap(({ line, faults }) => faults.map((fault) => `${path}: line ${line}: ${fault}`))
  for (const fault of faults.slice(0, MOST_FAULTS_SHOWN)) warn(fault)
  if (faults.length > MOST_FAULTS_SHOWN)
    warn(`${path}: and ${faults.length - MOST_FAULTS_SHOWN} more, which the CSV will name.`)
  const subjects = [...new Set(list.people.flatMap((person) => person.subjects))]
  if (subjects.length === 0) throw new UsageError(`${path} names nobody who can be checked.`)
  if (subjects.length > MOST_SUBJECTS)
    throw new UsageError(
      `${path} has ${countOf(subjects.length, 'subject')}, and an account may watch ${MOST_SUBJECTS}.`,
    )
  return { list, order: { checks: checks.map(({ name }) => name), subjects } }
}

async function choose(client: Client, { checks, subjects }: Order, flags: Flags): Promise<Earlier | undefined> {
  const audits = await findEarlier(client, checks, subjects)
  const chosen = audits.find((one) => !isStale(one)) ?? (flags.again || flags.retry ? audits[0] : undefined)
  const old = chosen ? undefined : audits[0]?.watch.watch_id
  if (old)
    warn(`This list's last audit is over ${FRESH_DAYS} days old, so this is a new one. --watch ${old} gives the old.`)
  return chosen
}

interface Ended {
  list: StaffList
  plan: Plan
  watch: Watch
}

async function report(client: Client, { list, plan, watch }: Ended, out: string, flags: Flags): Promise<number> {
  const results = await listResults(client, watch.watch_id)
  const findings = (await listFindings(client, { watch_id: watch.watch_id })).filter(
    ({ status }) => status !== 'resolved',
  )
  const people = assessPeople(list.people, { results, findings, refused: plan.whole.refused })
  // Where lists are saved with semicolons, spreadsheets expect them.
  const csv = writeCsv(toRows(list, people), list.delimiter === ';' ? ';' : ',')
  if (out === '-') process.stdout.write(csv)
  else write(out, csv)

  const counts = STANDINGS.map(
    (standing) => [standing, people.filter((one) => one.standing === standing).length] as const,
  )
  const gaps = people.filter(({ hasGap }) => hasGap).length
  const isPaused = watch.state === 'paused'
  const days = [...new Set(results.flatMap(({ checked_at }) => checked_at?.slice(0, 10) ?? []))].sort()
  const when =
    days.length > 1 ? `Checked from ${days[0]} to ${days.at(-1)}. ` : days.map((day) => `Checked on ${day}. `)
  const tally = counts.flatMap(([standing, count]) => (count > 0 ? `${count} ${standing}` : []))
  const lines = [
    `${countOf(people.length, 'row')}: ${tally.join(', ')}.`,
    ...(gaps > 0 ? [`${countOf(gaps, 'row')} could not be checked in full.`] : []),
    `${when}${formatDollars(watch.spent_usd)} charged in all.${out === '-' ? '' : ` Wrote ${toPrintable(out)}.`}`,
    ...(watch.next_run_at
      ? [`The next run is on ${watch.next_run_at.slice(0, 10)}. \`redshank findings\` shows what it finds.`]
      : []),
  ]
  const outcome = getAuditOutcome(people)
  const summary = {
    watch_id: watch.watch_id,
    outcome,
    rows: Object.fromEntries(counts),
    incomplete_rows: gaps,
    spent_usd: watch.spent_usd,
  }
  if (out === '-') lines.forEach(warn)
  else print(flags.json, { ...summary, paused_reason: watch.paused_reason, file: out }, lines)

  if (isPaused) warn(`The audit is paused, and so is not complete. ${describePause(watch)} ${PICK_UP}`)
  else if (results.some((result) => result.outcome === 'unknown'))
    warn('--retry asks again for what has no verdict, and pays only for that.')
  else if (!plan.needsConsent) warn('--again checks everyone anew.')
  return EXIT[isPaused && outcome === 'clean' ? 'unknown' : outcome]
}

function write(out: string, csv: string): void {
  try {
    writeFileSync(out, csv, { mode: 0o600 })
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw new UsageError(`${out} could not be written (${code}). Close it if it is open, or give --out. ${PICK_UP}`)
  }
}
