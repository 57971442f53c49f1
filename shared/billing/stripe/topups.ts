import type { Env } from '../../platform/env.ts'
import type { Micros } from '../../platform/money.ts'
import { toDay } from '../../platform/time.ts'
import { randomHex } from '../../platform/vault.ts'
import { prepareGrant } from '../grants.ts'

export interface Topup {
  accountId: string
  session: string
  /** The payment intent, by which refunds and disputes name it. */
  payment: string
  amount: Micros
}

export type Adjustment = 'refunded' | 'disputed' | 'reinstated'

/** What has gone back to the card, of what was paid. */
const RETURNED = 'min(paid, refunded + max(0, disputed - reinstated))'

/** Grants once per Checkout session. */
export async function creditTopup(env: Env<'ACCOUNTS'>, { accountId, session, payment, amount }: Topup): Promise<void> {
  await env.ACCOUNTS.batch([
    ...prepareGrant(env, { accountId, amount, reference: `stripe:${session}` }),
    env.ACCOUNTS.prepare(
      `INSERT INTO stripe_payments (id, account_id, paid) VALUES (?1, ?2, ?3)
       ON CONFLICT (id) DO UPDATE SET account_id = ?2, paid = ?3 WHERE account_id IS NULL`,
    ).bind(payment, accountId, amount),
    ...prepareWithdrawal(env, payment),
  ])
}

/** `total` is the sum so far. It is kept even for an unknown payment, whose own event may be yet to come. */
export async function adjustTopup(
  env: Env<'ACCOUNTS'>,
  payment: string,
  adjustment: Adjustment,
  total: Micros,
): Promise<void> {
  await env.ACCOUNTS.batch([
    env.ACCOUNTS.prepare(
      `INSERT INTO stripe_payments (id, ${adjustment}) VALUES (?1, ?2)
       ON CONFLICT (id) DO UPDATE SET ${adjustment} = max(${adjustment}, ?2)`,
    ).bind(payment, total),
    ...prepareWithdrawal(env, payment),
  ])
}

/** Takes back what is due, as a debt where the credit is spent. After a dispute is won, a negative amount is due. */
function prepareWithdrawal(env: Env<'ACCOUNTS'>, payment: string): D1PreparedStatement[] {
  const now = Date.now()
  const delta = 'iif(due > 0, -min(balance, due), max(0, -due - owed))'
  return [
    env.ACCOUNTS.prepare(
      `INSERT INTO ledger (id, account_id, kind, delta, owed_delta, reference, day, created_at)
       SELECT ?2, account_id, 'grant', ${delta}, due + ${delta}, 'stripe-refund:' || ?1, ?3, ?4
       FROM (SELECT account_id, ${RETURNED} - withdrawn AS due FROM stripe_payments WHERE id = ?1)
       JOIN accounts ON accounts.id = account_id WHERE due <> 0`,
    ).bind(payment, `refund:${randomHex(16)}`, toDay(now), now),
    env.ACCOUNTS.prepare(`UPDATE stripe_payments SET withdrawn = ${RETURNED} WHERE id = ?`).bind(payment),
  ]
}
