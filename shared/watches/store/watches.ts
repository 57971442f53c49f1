import { type Micros, toUsd } from '../../platform/money.ts'
import { toDay, toIso } from '../../platform/time.ts'
import { randomHex } from '../../platform/vault.ts'
import { INTERVALS, type PauseReason, type WatchView } from '../schemas.ts'
import type { NewWatch } from '../watch.ts'
import { getCostPerRun } from '../watchable.ts'
import { countOpen } from './history.ts'
import { countProgress } from './pairs.ts'
import type { Store } from './store.ts'
import { countSubjects } from './subjects.ts'

export interface Watch extends NewWatch {
  /** Keeps the ids of its findings from telling what they are about. */
  salt: string
  createdAt: number
  runStartedAt: number
  isRunning: boolean
  /** How many have ended. */
  runs: number
  /** `until` is when it tries again by itself. */
  pause: { reason: PauseReason; until: number | null } | null
  /** The pause that was last told. Trying again in vain is no news. */
  toldPause: PauseReason | null
  /** Since when each check has got nothing from a provider's budget. */
  starvedSince: Record<string, number>
  charged: Micros
  month: string
  /** The list price of its verdicts in `month`. */
  monthSpent: Micros
  /** The stream of new names has yet to be given its brands as they are now. */
  hasNewBrands: boolean
}

const PREFIX = 'watch:'

export function initialiseWatch(watch: NewWatch): Watch {
  const now = Date.now()
  const run = { runStartedAt: now, isRunning: true, runs: 0, pause: null, toldPause: null, starvedSince: {} }
  return {
    ...watch,
    ...run,
    salt: randomHex(16),
    createdAt: now,
    charged: 0,
    month: '',
    monthSpent: 0,
    hasNewBrands: false,
  }
}

export function readWatch(store: Store, id: string): Watch | undefined {
  const sealed = store.kv.get<string>(PREFIX + id)
  return sealed === undefined ? undefined : store.open<Watch>(sealed)
}

/** The oldest first. */
export function readWatches(store: Store): Watch[] {
  const watches = Array.from(store.kv.list<string>({ prefix: PREFIX }), ([, sealed]) => store.open<Watch>(sealed))
  return watches.sort((a, b) => a.createdAt - b.createdAt)
}

export function writeWatch(store: Store, watch: Watch): void {
  store.kv.put(PREFIX + watch.id, store.seal(watch))
}

export function deleteWatch(store: Store, id: string): void {
  for (const table of ['subjects', 'open_changes', 'events']) store.run(`DELETE FROM ${table} WHERE watch = ?`, id)
  store.kv.delete(PREFIX + id)
}

const getMonth = () => toDay(Date.now()).slice(0, 7)

export function getMonthSpent(watch: Watch): Micros {
  return watch.month === getMonth() ? watch.monthSpent : 0
}

export function addSpending(watch: Watch, price: Micros, charged: Micros): void {
  watch.monthSpent = getMonthSpent(watch) + price
  watch.month = getMonth()
  watch.charged += charged
}

/** A run that lasts longer than the interval is followed by the next at once. */
export function getNextRunAt({ options, runStartedAt }: Watch): number | null {
  const interval = INTERVALS[options.every]
  return interval && runStartedAt + interval
}

export function viewWatch(store: Store, watch: Watch): WatchView {
  const { monthlyLimit, ...options } = watch.options
  const counts = countSubjects(store, watch.id)
  const progress = countProgress(store, watch.id)
  const nextRunAt = watch.pause ? null : getNextRunAt(watch)
  return {
    watch_id: watch.id,
    ...options,
    subject_count: Object.values(counts).reduce((sum, count) => sum + count, 0),
    state: watch.pause ? 'paused' : watch.isRunning || progress.pending > 0 ? 'running' : 'idle',
    paused_reason: watch.pause?.reason ?? null,
    runs: watch.runs,
    progress,
    open_findings: countOpen(store, watch.id),
    cost_per_run_usd: toUsd(getCostPerRun(options.checks, counts)),
    spent_usd: toUsd(watch.charged),
    monthly_limit_usd: monthlyLimit === null ? null : toUsd(monthlyLimit),
    month_spent_usd: toUsd(getMonthSpent(watch)),
    next_run_at: nextRunAt === null ? null : toIso(nextRunAt),
    created_at: toIso(watch.createdAt),
  }
}
