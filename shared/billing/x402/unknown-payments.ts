import * as z from 'zod'
import type { Env } from '../../platform/env.ts'
import { toUsd } from '../../platform/money.ts'
import { toIso } from '../../platform/time.ts'
import type { PaymentRow } from './claims.ts'
import { readSettlement } from './settlements.ts'

export const unknownPaymentsSchema = z.object({
  count: z.int(),
  oldest: z.array(
    z.object({
      request_id: z.string(),
      check: z.string(),
      amount_usd: z.number(),
      network: z.string(),
      transaction: z.string().nullable(),
      since: z.string(),
      payer: z.string().nullable(),
      nonce: z.string().nullable().describe('On Base, the nonce of the authorization.'),
    }),
  ),
})
export type UnknownPayments = z.infer<typeof unknownPaymentsSchema>

/** The x402 payments that may or may not have settled, for the operator: how many, and the oldest 50. */
export async function getUnknownPayments(env: Env<'ACCOUNTS'>): Promise<UnknownPayments> {
  const { results } = await env.ACCOUNTS.prepare(
    `SELECT id, check_name, price, network, transaction_id, settlement_sealed, created_at, count(*) OVER () AS total
     FROM payments WHERE state = 'settling' ORDER BY created_at LIMIT 50`,
  ).all<PaymentRow & { total: number }>()
  return {
    count: results[0]?.total ?? 0,
    oldest: results.map((row) => ({
      request_id: row.id,
      check: row.check_name,
      amount_usd: toUsd(row.price),
      network: row.network,
      transaction: row.transaction_id || null,
      since: toIso(row.created_at),
      ...describeTransfer(env, row),
    })),
  }
}

/** What finds a payment on its chain. */
function describeTransfer(env: Env, row: PaymentRow) {
  try {
    const { transfer } = readSettlement(env, row)
    return transfer.chain === 'evm'
      ? { payer: transfer.from, nonce: transfer.nonce }
      : { payer: transfer.signer, nonce: null }
  } catch {
    // It was sealed under a data key that has been retired.
    return { payer: null, nonce: null }
  }
}
