import { askTill, type Call, getTill, HOLD_MS } from '../billing/till.ts'
import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'

export interface KeptHold {
  /** For a call that ends without a charge. A charge takes its hold's place by itself. */
  release(): Promise<void>
  stopRenewing(): void
}

/** Two renewals in a row can be lost before the hold lapses. */
const RENEWAL_MS = 0.3 * HOLD_MS

/** Renews a call's hold for as long as the call is at work. */
export function keepHold(env: Env<'TILLS'>, call: Call): KeptHold {
  const { requestId, accountId } = call
  const report = (event: string) => (error: unknown) => logError(event, error, { request_id: requestId })
  const timer = setInterval(
    () =>
      getTill(env, accountId)
        .renew(requestId, Date.now() + HOLD_MS)
        .catch(report('hold.renewal_failed')),
    RENEWAL_MS,
  )
  return {
    release: () => askTill(env, call, (till) => till.release(requestId)).catch(report('hold.release_failed')),
    stopRenewing: () => clearInterval(timer),
  }
}
