import type { Env, ObjectNamespace } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { SECOND } from '../platform/time.ts'
import { unanswered } from '../verdicts/reading.ts'
import type { Provider } from '../verdicts/sources.ts'
import type { Budget } from './egress.ts'
import { getLimits, isRationed, type Limit } from './limits.ts'
import { NotYet } from './scheduler.ts'

export interface Spender {
  party: string
  unpaid?: boolean
}

/** One provider's budget, shared by all Workers. */
export interface BudgetObject {
  /** 0 when the request may be sent, and is counted; otherwise the milliseconds until one could be. */
  take(spender: Spender & { spare?: boolean }, limits: Limit[]): Promise<number>
  pause(ms: number): Promise<void>
}

declare module '../platform/env.ts' {
  interface Bindings {
    BUDGETS: ObjectNamespace<BudgetObject>
  }
}

/** A wait this short is better spent here than by the caller's retry. */
const PATIENCE = 3 * SECOND
/** Where a provider takes a request or two a second, a batch has to queue for longer. */
const PACED_PATIENCE = 15 * SECOND

export function createBudget(env: Env<'BUDGETS'>, { party, unpaid }: Spender): Budget {
  return {
    async take({ source, spare }, { since, deadline }) {
      if (!isRationed(source, env)) return null
      const limits = getLimits(source, env)
      const isPaced = limits.some(({ windowMs }) => windowMs <= SECOND)
      const giveUpAt = Math.min(deadline - SECOND, since + (isPaced ? PACED_PATIENCE : PATIENCE))
      try {
        const wait = await env.BUDGETS.getByName(source).take({ party, unpaid, spare }, limits)
        if (wait === 0) return null
        if (wait <= PATIENCE && Date.now() + wait <= giveUpAt) return new NotYet(wait)
        const retryAfter = Math.ceil(wait / SECOND)
        return unanswered(source, 'rate_limited', 'has no request budget left for now', { retryAfter })
      } catch (error) {
        logError('budget.unreachable', error, { source })
        return unanswered(source, 'failed', 'was not asked, because its request budget could not be read')
      }
    },
    async pause(source: Provider, seconds: number) {
      if (!isRationed(source, env)) return
      await env.BUDGETS.getByName(source)
        .pause(seconds * SECOND)
        .catch((error) => logError('budget.unreachable', error, { source }))
    },
  }
}
