import pLimit from 'p-limit'
import type { Env } from '../../platform/env.ts'
import { logError } from '../../platform/log.ts'
import { removeLapsed } from './claims.ts'
import { reconcile, UNSEEN_ANSWER_MS } from './settlements.ts'

const PER_RUN = 30
/** Each may use two of the invocation's six connections. */
const AT_ONCE = 3

/** The minute's upkeep of payments. */
export async function reconcilePayments(env: Env<'ACCOUNTS' | 'JOBS'>): Promise<void> {
  await removeLapsed(env)
  const due = await env.ACCOUNTS.prepare(
    `SELECT id FROM payments WHERE state = 'settling' AND retry_at <= ?1 AND held_until <= ?1 ORDER BY retry_at LIMIT ?2`,
  )
    .bind(Date.now(), PER_RUN)
    .raw<[string]>()
  await pLimit(AT_ONCE).map(due.flat(), (id) =>
    reconcile(env, id, UNSEEN_ANSWER_MS).catch((error) =>
      logError('payment.reconcile_failed', error, { request_id: id }),
    ),
  )
}
