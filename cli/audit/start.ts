// Tells what an audit will cost, asks, and sets it going.
import type { Client, NewWatch, Watch, WatchResult } from '../../client/index.ts'
import { chunk } from '../../shared/platform/chunk.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { toUsd, usd } from '../../shared/platform/money.ts'
import { DAY } from '../../shared/platform/time.ts'
import { INTERVALS } from '../../shared/watches/schemas.ts'
import { SUBJECTS_PER_CALL } from '../../shared/watches/watch.ts'
import { confirm } from '../confirm.ts'
import { warn } from '../output.ts'
import { UsageError } from '../usage-error.ts'
import { describeProgress, formatDollars, formatDuration } from '../watches/describe.ts'
import type { Earlier } from './find-earlier.ts'
import { getQuote, type Order, type Quote } from './quote.ts'

export interface StartFlags {
  every?: Watch['every']
  maxUsd?: number
  again?: boolean
  retry?: boolean
  yes?: boolean
  dryRun?: boolean
}

export interface Plan {
  /** Of one run over the whole list. */
  whole: Quote
  /** Of what going ahead would newly start. */
  due: Quote
  /** Going ahead commits money that nobody has agreed to yet. */
  needsConsent: boolean
  /** Returns the audit's watch. */
  start(): Promise<Watch>
}

export async function planNew(client: Client, order: Order, label: string, flags: StartFlags): Promise<Plan> {
  const whole = await getQuote(client, [order])
  const [taken] = whole.orders
  if (!taken) throw new UsageError(`Nobody in the list can be checked. ${[...whole.refused.values()][0]}`)
  const options = { label, every: flags.every ?? 'once', monthly_limit_usd: flags.maxUsd }
  return { whole, due: whole, needsConsent: true, start: () => create(client, taken, options) }
}

export async function planNext(client: Client, order: Order, earlier: Earlier, flags: StartFlags): Promise<Plan> {
  const { watch, results } = earlier
  const id = watch.watch_id
  const isOver = watch.progress.pending === 0
  const isAgain = Boolean(flags.again) && isOver
  const every = flags.every ?? watch.every
  const held = new Set(results.map(({ subject }) => subject))
  const whole = await getQuote(client, [order])
  const added = order.subjects.filter((subject) => !held.has(subject) && !whole.refused.has(subject))
  const gaps = flags.retry && isOver ? orderRetries(results) : []
  const due = await getQuote(client, [{ ...order, subjects: isAgain ? [...held, ...added] : added }, ...gaps])

  warn(`This list has the audit ${id}, from ${watch.created_at.slice(0, 10)}. ${describeProgress(watch)}`)
  const others = held.difference(new Set(order.subjects)).size
  if (others > 0 && (every !== 'once' || isAgain))
    warn(`It also checks ${countOf(others, 'subject')} that the list lacks. See \`redshank watches update --remove\`.`)

  const start = async () => {
    // An audit's limit is for one run, and the service counts it by the month.
    const before = every === 'once' && watch.runs > 0 ? usd(watch.month_spent_usd) : 0
    const limit = flags.maxUsd === undefined ? undefined : toUsd(before + usd(flags.maxUsd))
    const monthly_limit_usd = isAgain && every === 'once' ? (limit ?? null) : limit
    if (watch.state === 'paused' || every !== watch.every || monthly_limit_usd !== undefined)
      await client.watches.update(id, { every, monthly_limit_usd, paused: false })
    if (isAgain || gaps.length > 0) await client.watches.run(id, { retry: !isAgain })
    await add(client, id, added)
    return client.watches.get(id)
  }
  const needsConsent = due.price > 0 || every !== watch.every || watch.paused_reason === 'requested'
  return { whole, due, needsConsent, start }
}

/** What a retry can cost, check by check. */
function orderRetries(results: WatchResult[]): Order[] {
  const gaps = results.filter(({ outcome }) => outcome === 'unknown')
  return [...Map.groupBy(gaps, ({ check }) => check)].map(([check, own]) => ({
    checks: [check],
    subjects: own.map(({ subject }) => subject),
  }))
}

async function create(client: Client, { checks, subjects }: Order, options: Partial<NewWatch>): Promise<Watch> {
  const { watch_id } = await client.watches.create({
    ...options,
    checks,
    subjects: subjects.slice(0, SUBJECTS_PER_CALL),
  })
  await add(client, String(watch_id), subjects.slice(SUBJECTS_PER_CALL))
  return client.watches.get(String(watch_id))
}

async function add(client: Client, watchId: string, subjects: string[]): Promise<void> {
  for (const some of chunk(subjects, SUBJECTS_PER_CALL)) await client.watches.update(watchId, { add: some })
}

/** Shows the price and the time, refuses a price over the limit, and returns whether to go ahead. */
export async function agree(
  { whole, due, needsConsent }: Plan,
  every: Watch['every'],
  flags: StartFlags,
): Promise<boolean> {
  const { maxUsd, dryRun, yes } = flags
  for (const { checks, subjects } of due.orders)
    warn(`To check: ${countOf(subjects.length, 'subject')}, with ${checks.join(', ')}.`)
  for (const warning of whole.warnings) warn(warning)
  if (due.price > 0) {
    warn(`Price: at most ${formatDollars(toUsd(due.price))}. A check without a verdict is free.`)
    warn(`Time: about ${formatDuration(due.seconds)}.`)
  }
  const interval = INTERVALS[every]
  if (interval) {
    const monthly = toUsd(whole.price) * Math.round((30 * DAY) / interval)
    warn(
      `It runs every ${every}, at ${formatDollars(toUsd(whole.price))} a run: about ${formatDollars(monthly)} a month.`,
    )
    if (maxUsd !== undefined && monthly > maxUsd)
      warn('--max-usd is for a month, so it will pause before each month ends.')
  }
  const price = Math.max(whole.price, due.price)
  if (maxUsd !== undefined && price > usd(maxUsd)) {
    const amounts = `${formatDollars(toUsd(price))}, which is over --max-usd ${maxUsd}`
    throw new UsageError(
      `A run over this list costs ${amounts}. Nothing was started. Raise it, or choose fewer --checks.`,
    )
  }
  return !dryRun && (!needsConsent || (await confirm('Go ahead?', yes)))
}
