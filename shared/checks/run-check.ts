import * as z from 'zod'
import { createBudget } from '../egress/budget.ts'
import { createEgress } from '../egress/egress.ts'
import type { Binding, Env, WaitUntil } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import type { Micros } from '../platform/money.ts'
import { raceDeadline, SECOND, toIso } from '../platform/time.ts'
import { createVerdictCache } from '../verdicts/cache.ts'
import { consultedSchema, NoVerdict } from '../verdicts/coverage.ts'
import { type Judgement, judge } from '../verdicts/judge.ts'
import type { Check, CheckBinding, CheckContext, CheckWith, CommonData } from './check.ts'

export interface CallOptions {
  /** An account id, a payer's address, or a hash of an anonymous caller's address. */
  party: string
  accountId: string | null
  /** Nobody pays for this call. */
  unpaid?: boolean
  origin: string
  /** The caller sent `Cache-Control: no-cache`. */
  refresh: boolean
  retryId?: string
  waitUntil: WaitUntil
}

export interface CheckResult extends Omit<Judgement, 'outcome'> {
  data: CommonData & Record<string, unknown>
}

/** After its deadline a check has this long to put together what it has. */
const WRAP_UP = 10 * SECOND

export function getDeadlineMs(check: Check): number {
  return check.deadlineMs ?? 25 * SECOND
}

/** The longest that `runCheck` can take. Holds and payment claims must outlast it. */
export function getLongestRunMs(check: Check): number {
  return getDeadlineMs(check) + WRAP_UP
}

/** Null for a check that has no pay-per-call route. */
export function getPaygPrice(check: Check): Micros | null {
  return check.paygPrice === undefined ? check.price : check.paygPrice
}

export function getFailures(check: Check): number[] {
  return check.failures ?? [429, 500, 502]
}

/** The schema of the whole of `data`. */
export function getDataSchema(check: Check): z.ZodObject {
  return check.output.extend({
    outcome: z.enum(['flagged', 'clean', 'unknown']),
    degraded: z.boolean(),
    checked_at: z.string(),
    consulted: z.array(consultedSchema),
  })
}

export function createCheckContext<Extra extends Binding = never>(
  env: Env<CheckBinding | NoInfer<Extra>>,
  deadlineMs: number,
  options: CallOptions,
): CheckContext<Extra> {
  const { party, accountId, origin, refresh, retryId, waitUntil } = options
  const deadline = Date.now() + deadlineMs
  return {
    env,
    settings: env,
    accountId,
    retryId,
    origin,
    deadline,
    waitUntil,
    egress: createEgress({ settings: env, deadline, budget: createBudget(env, options) }),
    cache: createVerdictCache(env, { owner: party, refresh, deadline, waitUntil }),
  }
}

/** Runs a check on parsed input. It throws a `Refusal` where there is no answer to give. */
export async function runCheck<Extra extends Binding>(
  check: CheckWith<Extra>,
  input: unknown,
  context: CheckContext<NoInfer<Extra>>,
): Promise<CheckResult> {
  try {
    const verdict = await raceDeadline(check.run(input, context), context.deadline + WRAP_UP, () => {
      throw new Refusal('no_verdict', 'No verdict: the check did not finish in time. A retry may help.', {
        status: 500,
        retryable: true,
      })
    })
    const { data, degraded, consulted } = verdict
    const { outcome, ...consequences } = judge(verdict)
    return { ...consequences, data: { ...data, outcome, degraded, checked_at: toIso(Date.now()), consulted } }
  } catch (error) {
    const isUnlisted429 = error instanceof NoVerdict && error.status === 429 && !getFailures(check).includes(429)
    throw isUnlisted429 ? new Refusal(error.code, error.message, { ...error.extras, status: 502 }) : error
  }
}
