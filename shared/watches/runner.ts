import pLimit from 'p-limit'
import { releaseAnswers } from '../billing/answers.ts'
import type { BilledCallBinding } from '../calls/billed-call.ts'
import type { Env, WaitUntil } from '../platform/env.ts'
import { SECOND } from '../platform/time.ts'
import { type Attempt, attempt, getAnswerId } from './attempt.ts'
import { CALLS_AT_ONCE, CALLS_PER_STEP, isSlow, LONGEST_REST } from './pace.ts'
import { hasStarved, recordAttempt } from './record-attempt.ts'
import { advance, pause } from './runs.ts'
import { getFirstDueAt, listDue, type Pair, readAsked } from './store/pairs.ts'
import type { Store } from './store/store.ts'
import { getMonthSpent, getNextRunAt, readWatch, readWatches, type Watch, writeWatch } from './store/watches.ts'
import { findChecks, type WatchableCheck } from './watchable.ts'

/** Some pairs of one watch and one check. It is stored before the first call, and taken up again after a crash. */
interface Step {
  watchId: string
  check: string
  pairs: Pair[]
}

/** One watch's pairs for one check. */
interface Queue {
  watch: Watch
  check: WatchableCheck
  readyAt: number
}

const STEP = 'step'

/** Works through an account's watches, one step at a time. The queues take turns, so a slow one holds up no other. */
export class Runner {
  readonly #store: Store
  readonly #env: Env<BilledCallBinding>
  readonly #waitUntil: WaitUntil
  /** Until when each check waits for a provider. Losing this costs one refusal by the budget. */
  readonly #restsUntil = new Map<string, number>()
  #turn = 0

  constructor(store: Store, env: Env<BilledCallBinding>, waitUntil: WaitUntil) {
    this.#store = store
    this.#env = env
    this.#waitUntil = waitUntil
  }

  async takeStep(): Promise<void> {
    const { kv } = this.#store
    this.#advanceAll()
    const step = kv.get<Step>(STEP) ?? this.#planStep()
    if (!step) return
    kv.put(STEP, step)
    await this.#run(step)
    const done = step.pairs.filter((pair) => !readAsked(this.#store, pair))
    await releaseAnswers(
      this.#env,
      done.map((pair) => getAnswerId(step.watchId, pair)),
    )
    kv.delete(STEP)
    this.#advanceAll()
  }

  /** When there is next something to do; infinity for never. */
  getWakeTime(): number {
    if (this.#store.kv.get(STEP)) return 0
    const watches = readWatches(this.#store)
    const clocks = watches.map((watch) =>
      watch.pause ? watch.pause.until : watch.isRunning ? null : getNextRunAt(watch),
    )
    return Math.min(...clocks.filter((at) => at !== null), ...this.#listQueues(watches).map(({ readyAt }) => readyAt))
  }

  #advanceAll(): void {
    for (const watch of readWatches(this.#store)) {
      this.#store.transaction(() => advance(this.#store, watch) && writeWatch(this.#store, watch))
    }
  }

  #listQueues(watches: Watch[]): Queue[] {
    return watches.flatMap((watch) =>
      findChecks(watch.pause ? [] : watch.options.checks).flatMap((check) => {
        const dueAt = getFirstDueAt(this.#store, watch.id, check.name)
        return dueAt === null ? [] : { watch, check, readyAt: Math.max(dueAt, this.#restsUntil.get(check.name) ?? 0) }
      }),
    )
  }

  #planStep(): Step | undefined {
    const ready = this.#listQueues(readWatches(this.#store)).filter(({ readyAt }) => readyAt <= Date.now())
    const queue = ready[this.#turn++ % ready.length]
    if (!queue) return undefined
    const { watch, check } = queue
    const left = (watch.options.monthlyLimit ?? Number.POSITIVE_INFINITY) - getMonthSpent(watch)
    const size = Math.min(isSlow(check) ? 1 : CALLS_PER_STEP, Math.floor(left / check.price))
    if (size > 0)
      return { watchId: watch.id, check: check.name, pairs: listDue(this.#store, watch.id, check.name, size) }
    pause(this.#store, watch, 'limit_reached')
    writeWatch(this.#store, watch)
    return undefined
  }

  async #run({ watchId, check: name, pairs }: Step): Promise<void> {
    const [check] = findChecks([name])
    if (!check) return
    const attempts = new Map<Pair, Attempt>()
    const ask = async (pair: Pair) => {
      const watch = readWatch(this.#store, watchId)
      const subject = readAsked(this.#store, pair)?.value
      if (!watch || !subject) return
      const result = await attempt(this.#env, { watch, check, pair, subject }, this.#waitUntil)
      attempts.set(pair, result)
      if ('seconds' in result && result.seconds && !hasStarved(watch, name)) {
        this.#restsUntil.set(name, Date.now() + Math.min(result.seconds * SECOND, LONGEST_REST))
      }
    }
    const isBlocked = (pair: Pair) => attempts.get(pair)?.kind === 'blocked'
    const isHeldUp = () => (this.#restsUntil.get(name) ?? 0) > Date.now() || pairs.some(isBlocked)
    await pLimit(CALLS_AT_ONCE).map(pairs, (pair) => (isHeldUp() ? undefined : ask(pair)))

    // The money may only have been held by the calls beside it, so a watch pauses when a call is refused alone.
    const [first, ...others] = pairs.filter(isBlocked)
    for (const pair of others) attempts.delete(pair)
    if (first) await ask(first)

    const watch = readWatch(this.#store, watchId)
    if (!watch) return
    this.#store.transaction(() => {
      for (const [pair, result] of attempts) {
        if (readAsked(this.#store, pair)) recordAttempt(this.#store, watch, check, pair, result)
      }
      writeWatch(this.#store, watch)
    })
  }
}
