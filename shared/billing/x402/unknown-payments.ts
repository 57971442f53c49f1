import * as z from 'zod'
import type { Env } from '../../platform/env.ts'
import { toUsd } from '../../platform/money.ts'
import { toIso } from '../../platform/time.ts'
import type { PaymentRow } from './claims.ts'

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
    }),
  ),
})

/** The x402 payments that may or may not have settled, for the operator: how many, and the oldest 50. */
export async function getUnknownPayments(env: Env): Promise<z.infer<typeof unknownPaymentsSchema>> {
  const { results } = await env.ACCOUNTS.prepare(
    `SELECT id, check_name, price, network, transaction_id, created_at, count(*) OVER () AS total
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
    })),
  }
}
