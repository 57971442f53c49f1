import type { Attempt } from './attempt.ts'
import { LATE_RETRY_DELAYS, LONGEST_STARVATION, RETRY_DELAYS } from './pace.ts'
import { pause } from './runs.ts'
import { applyAnswer } from './store/findings.ts'
import { type Pair, postpone, recordResult } from './store/pairs.ts'
import type { Store } from './store/store.ts'
import { addSpending, type Watch } from './store/watches.ts'
import type { WatchableCheck } from './watchable.ts'

/** Writes what follows from a call for the pair and its findings, and changes the watch. A pair with no result stays due. */
export function recordAttempt(store: Store, watch: Watch, check: WatchableCheck, pair: Pair, attempt: Attempt): void {
  switch (attempt.kind) {
    case 'verdict': {
      const { outcome, detail } = attempt.answer
      applyAnswer(store, watch, check.name, pair, attempt.answer)
      recordResult(store, pair, { outcome, detail, isVerdict: true, retryAt: null })
      addSpending(watch, check.price, attempt.charged)
      delete watch.starvedSince[check.name]
      watch.toldPause = watch.pause?.reason ?? null
      return
    }
    case 'blocked':
      if (!watch.pause) pause(store, watch, attempt.reason)
      return
    case 'rationed':
      watch.starvedSince[check.name] ??= Date.now()
      if (hasStarved(watch, check.name))
        recordResult(store, pair, { outcome: 'unknown', detail: attempt.detail, retryAt: null })
      return
    case 'failed': {
      const delay = attempt.retryable ? RETRY_DELAYS[pair.tries] : undefined
      const mayRetryLate = attempt.retryable && watch.options.every !== 'once'
      const lateDelay = mayRetryLate ? LATE_RETRY_DELAYS[pair.tries - RETRY_DELAYS.length] : undefined
      if (delay) postpone(store, pair, Date.now() + delay)
      else
        recordResult(store, pair, {
          outcome: 'unknown',
          detail: attempt.detail,
          retryAt: lateDelay ? Date.now() + lateDelay : null,
        })
    }
  }
}

export function hasStarved({ starvedSince }: Watch, check: string): boolean {
  return Date.now() - (starvedSince[check] ?? Date.now()) > LONGEST_STARVATION
}
