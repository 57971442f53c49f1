// When a watch starts a run, ends it, pauses and goes on.
import type { Part } from '../monitoring/walks.ts'
import { BRAND_CHECK } from './brands.ts'
import { LONGEST_REST } from './pace.ts'
import type { PauseReason } from './schemas.ts'
import { addEvent } from './store/events.ts'
import { countProgress, hasRunLeft, summonAll, summonFirst, summonUnanswered } from './store/pairs.ts'
import type { Store } from './store/store.ts'
import { findByHashes } from './store/subjects.ts'
import { getNextRunAt, readWatch, type Watch, writeWatch } from './store/watches.ts'
import type { Arrival, RunRequest } from './watch.ts'
import { dependsOn, findChecks } from './watchable.ts'

/** With `anew`, nothing that is cached will do. */
function startRun(store: Store, watch: Watch, { anew }: { anew: boolean }): void {
  summonAll(store, watch.id, { anew })
  Object.assign(watch, { isRunning: true, runStartedAt: Date.now(), starvedSince: {} } satisfies Partial<Watch>)
}

export function pause(store: Store, watch: Watch, reason: PauseReason): void {
  // Credit can be topped up and a month ends. But the limit of an audit is all that it may ever spend.
  const mayPass = reason === 'no_credit' || (reason === 'limit_reached' && watch.options.every !== 'once')
  watch.pause = { reason, until: mayPass ? Date.now() + LONGEST_REST : null }
  if (reason !== 'requested' && reason !== watch.toldPause) addEvent(store, watch, 'watch.paused', { reason })
  watch.toldPause = reason
}

export function resume(watch: Watch): void {
  watch.hasNewBrands ||= watch.pause?.reason === 'requested' && watch.options.checks.includes(BRAND_CHECK)
  watch.pause = null
  watch.toldPause = null
}

/** Does what the clock or the end of the queue calls for. Returns whether there was anything. */
export function advance(store: Store, watch: Watch): boolean {
  const isPauseOver = (watch.pause?.until ?? Number.POSITIVE_INFINITY) <= Date.now()
  if (isPauseOver) watch.pause = null

  const isRunOver = watch.isRunning && !hasRunLeft(store, watch.id)
  if (isRunOver) {
    watch.isRunning = false
    watch.runs += 1
    if (watch.runs === 1) addEvent(store, watch, 'watch.completed', { progress: countProgress(store, watch.id) })
  }

  const isRunDue = !watch.pause && !watch.isRunning && (getNextRunAt(watch) ?? Number.POSITIVE_INFINITY) <= Date.now()
  if (isRunDue) startRun(store, watch, { anew: false })
  return isPauseOver || isRunOver || isRunDue
}

/** At a customer's request. A run that is under way, or paused, goes on instead. */
export function runNow(store: Store, id: string, { keyHash, isRetry }: RunRequest): void {
  const watch = readWatch(store, id)
  if (!watch) return
  store.transaction(() => {
    resume(watch)
    if (isRetry) summonUnanswered(store, id)
    else if (!watch.isRunning && !hasRunLeft(store, id)) startRun(store, watch, { anew: true })
    writeWatch(store, { ...watch, keyHash, starvedSince: {} })
  })
}

/** Has the checks that read this part of the corpus run at once for the subjects of new records. An audit runs only once. */
export function checkAgain(store: Store, part: Part, arrivals: Arrival[]): void {
  const places = new Map(arrivals.map(({ hash, seq }) => [hash, seq]))
  const subjects = findByHashes(store, [...places.keys()])
  store.transaction(() => {
    for (const [id, own] of Map.groupBy(subjects, (subject) => subject.watch)) {
      const watch = readWatch(store, id)
      if (!watch || watch.options.every === 'once') continue
      const checks = findChecks(watch.options.checks)
        .filter((check) => dependsOn(check, part))
        .map(({ name }) => name)
      const news = own.filter(({ hash }) => (places.get(hash) ?? 0) > watch.known[part])
      if (checks.length === 0 || news.length === 0) continue
      for (const subject of news) summonFirst(store, subject.id, checks)
      writeWatch(store, { ...watch, known: { ...watch.known, [part]: Math.max(...places.values()) } })
    }
  })
}
