import type { Env } from '../platform/env.ts'
import type { Micros } from '../platform/money.ts'
import { toDay } from '../platform/time.ts'
import type { Cover } from './cover.ts'

export const LEDGER_KINDS = ['charge', 'reversal', 'void', 'grant', 'repayment', 'carry_forward'] as const

export interface NewCharge {
  id: string
  accountId: string | null
  check: string
  cover: Cover
  price: Micros
  /** A payment's reference, which retention never removes. */
  reference?: string
}

export interface LedgerRow {
  seq: number
  id: string
  kind: (typeof LEDGER_KINDS)[number]
  check_name: string | null
  cover: Cover | null
  price: Micros
  delta: Micros
  calls: number
  reference: string | null
  created_at: number
}

export interface UsageRow {
  day: string
  check_name: string
  calls: number
  charged: Micros
}

/** Records charges, each with a pending metering event. The ledger's trigger moves the account. */
export function insertCharges(env: Env<'ACCOUNTS'>, charges: NewCharge[]): D1PreparedStatement {
  const rows = charges.map(({ id, accountId, check, cover, price, reference }) => [
    id,
    accountId,
    check,
    cover,
    price,
    cover === 'credits' ? -price : 0,
    cover === 'owed' ? price : 0,
    cover === 'none' ? 0 : 1,
    reference,
  ])
  const now = Date.now()
  return env.ACCOUNTS.prepare(
    `INSERT INTO ledger (id, account_id, check_name, cover, price, delta, owed_delta, calls, reference, kind, event, day, created_at)
     SELECT value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, value->>6, value->>7, value->>8,
       'charge', 'pending', ?2, ?3
     FROM json_each(?1) WHERE true ON CONFLICT (id) DO NOTHING`,
  ).bind(JSON.stringify(rows), toDay(now), now)
}

/** Newest first, from before row `beforeSeq`. */
export async function listLedger(
  env: Env<'ACCOUNTS'>,
  accountId: string,
  beforeSeq: number,
  limit: number,
): Promise<LedgerRow[]> {
  const { results } = await env.ACCOUNTS.prepare(
    `SELECT seq, id, kind, check_name, cover, price, delta, calls, reference, created_at FROM ledger
     WHERE account_id = ? AND seq < ? AND kind <> 'void' ORDER BY seq DESC LIMIT ?`,
  )
    .bind(accountId, beforeSeq, limit)
    .all<LedgerRow>()
  return results
}

export async function listDailyUsage(env: Env<'ACCOUNTS'>, accountId: string, since: number): Promise<UsageRow[]> {
  const { results } = await env.ACCOUNTS.prepare(
    'SELECT day, check_name, calls, charged FROM daily_usage WHERE account_id = ? AND day >= ? ORDER BY day, check_name',
  )
    .bind(accountId, toDay(since))
    .all<UsageRow>()
  return results
}
