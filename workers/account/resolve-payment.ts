import * as z from 'zod'
import type { PaymentRow } from '../../shared/billing/x402/claims.ts'
import { resolve } from '../../shared/billing/x402/settlements.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import type { Bound } from './bindings.ts'

const outcome = z.enum(['settled', 'failed'])

export const resolvePaymentRoute: Route<Bound> = defineOperation({
  path: '/v1/admin/payments/resolve',
  access: 'admin',
  tag: 'admin',
  summary: 'Records the outcome of an x402 payment that stays unknown, as the operator found it on the chain.',
  description: 'It is final. `settled` enters the payment in the ledger and frees its answer; `failed` drops both.',
  input: z
    .object({
      request_id: z.string().max(100).describe('From `unknown_payments` in /v1/admin/status.'),
      outcome,
      transaction: z
        .string()
        .regex(/^(0x[0-9a-fA-F]{64}|[1-9A-HJ-NP-Za-km-z]{64,88})$/, 'must be a transaction hash or a Solana signature')
        .optional(),
    })
    .refine((input) => (input.outcome === 'settled') === (input.transaction !== undefined), {
      path: ['transaction'],
      message: 'must be given for a settled payment, and only then',
    }),
  output: z.object({ request_id: z.string(), outcome, transaction: z.string().nullable() }),
  example: { request_id: '0b0e7a52-5c1d-4f0e-9a53-7d2f6c1e8b44', outcome: 'failed' },
  failures: [404, 409],
  async run({ request_id, outcome, transaction }, { env }) {
    await resolve(env, request_id, outcome, transaction)
    const row = await env.ACCOUNTS.prepare('SELECT state, transaction_id FROM payments WHERE id = ?')
      .bind(request_id)
      .first<PaymentRow>()
    if (!row) throw new Refusal('not_found', 'No payment has this request_id.')
    if (row.state === outcome) return { request_id, outcome, transaction: row.transaction_id || null }
    if (row.state === 'settled' || row.state === 'failed') {
      throw new Refusal('conflict', `This payment is already recorded as ${row.state}.`)
    }
    throw new Refusal('conflict', 'An attempt on this payment is under way. Try again in a minute.', {
      retryable: true,
      retryAfter: 60,
    })
  },
})
