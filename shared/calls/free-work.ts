import { getTill } from '../billing/till.ts'
import type { CallOptions, CheckResult } from '../checks/run-check.ts'
import { hasQuota } from '../egress/limits.ts'
import type { Env, WaitUntil } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { NoVerdict } from '../verdicts/coverage.ts'
import type { Provider } from '../verdicts/sources.ts'

/** Follows which providers answer during one call, in case nobody pays for it. */
export interface WorkTracker {
  /** For the check's context. */
  options: Pick<CallOptions, 'onAnswer' | 'waitUntil'>
  /** Counts the call against its party, once for each provider that answered it, then or after the reply. */
  countAsFree(ending: { result: CheckResult } | { error: unknown }): Promise<void>
}

export function trackWork(env: Env<'TILLS'>, party: string, waitUntil: WaitUntil): WorkTracker {
  const answered = new Set<Provider>()
  const lookups: Promise<unknown>[] = []
  const settled = new Set<string>()

  const report = async () => {
    const sources = [...answered].filter((source) => hasQuota(source) && !settled.has(source))
    if (sources.length === 0) return
    for (const source of sources) settled.add(source)
    await getTill(env, party)
      .noteFreeCall(party, sources)
      .catch((error) => logError('free_work.note_failed', error))
  }

  return {
    options: {
      onAnswer: (source) => answered.add(source),
      waitUntil(work) {
        lookups.push(work)
        waitUntil(work)
      },
    },
    countAsFree(ending) {
      const gaps = 'error' in ending && ending.error instanceof NoVerdict ? ending.error.gaps : []
      // A provider's own fault never counts, though it may have come with a 200.
      for (const { source, status } of 'result' in ending ? ending.result.data.consulted : gaps) {
        if (status === 'failed') settled.add(source)
      }
      const reported = report()
      waitUntil(Promise.allSettled(lookups).then(report))
      return reported
    },
  }
}
