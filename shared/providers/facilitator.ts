import * as z from 'zod'
import { SECOND } from '../platform/time.ts'
import { type Reading, unanswered } from '../verdicts/reading.ts'
import { createCoinbaseToken } from './coinbase-token.ts'
import { type ProviderContext, requestJson } from './provider.ts'

export type PaymentContext = Pick<ProviderContext, 'egress' | 'settings'>

/** The body of both `/verify` and `/settle`. */
export interface FacilitatorRequest {
  x402Version: 1 | 2
  paymentPayload: object
  paymentRequirements: object
}

/** These reach the payer and the ledger, so only what looks like a code, an address or a hash is kept. */
const word = z
  .string()
  .nullish()
  .transform((text) => text?.match(/^[\w.-]{1,128}/)?.[0] ?? '')

const verifyReply = z.object({ isValid: z.boolean(), invalidReason: word, payer: word })
const settleReply = z.object({ success: z.boolean(), errorReason: word, transaction: word })
const supportedReply = z.object({
  kinds: z.array(
    z.object({
      x402Version: z.number().optional(),
      scheme: z.string(),
      network: z.string(),
      extra: z.object({ feePayer: word }).nullish(),
    }),
  ),
  signers: z.record(z.string(), z.array(z.string())).catch({}),
})

export type Verification = z.infer<typeof verifyReply>
export type SettleReply = z.infer<typeof settleReply>
export type Supported = z.infer<typeof supportedReply>

/** Some facilitators refuse with a 200 and others with a 4xx. A 5xx is no answer, whatever its body says. */
const ANSWER_STATUSES = [200, 202, 400, 402, 403, 409, 422]

export const VERIFY_MS: number = 10 * SECOND

export function verifyPayment(context: PaymentContext, request: FacilitatorRequest): Promise<Reading<Verification>> {
  return ask(context, 'verify', verifyReply, VERIFY_MS, request)
}

export function settlePayment(context: PaymentContext, request: FacilitatorRequest): Promise<Reading<SettleReply>> {
  return ask(context, 'settle', settleReply, 20 * SECOND, request)
}

export function getSupported(context: PaymentContext): Promise<Reading<Supported>> {
  return ask(context, 'supported', supportedReply, 3 * SECOND)
}

async function ask<T>(
  context: PaymentContext,
  endpoint: string,
  schema: z.ZodType<T>,
  timeoutMs: number,
  request?: FacilitatorRequest,
): Promise<Reading<T>> {
  const { X402_FACILITATOR_URL = '', CDP_API_KEY_ID, CDP_API_KEY_SECRET = '' } = context.settings
  const url = `${X402_FACILITATOR_URL.trim().replace(/\/+$/, '')}/${endpoint}`
  const method = request ? 'POST' : 'GET'
  const headers: Record<string, string> = request ? { 'content-type': 'application/json' } : {}
  if (CDP_API_KEY_ID) {
    const token = await createCoinbaseToken(CDP_API_KEY_ID, CDP_API_KEY_SECRET, method, url).catch(() => null)
    const reason = 'needs an Ed25519 or P-256 key in CDP_API_KEY_SECRET'
    if (!token) return unanswered('facilitator', 'not_configured', reason, { permanent: true })
    headers.authorization = `Bearer ${token}`
  }
  const body = request && JSON.stringify(request)
  return requestJson(
    context,
    { source: 'facilitator', url, method, headers, body, timeoutMs, maxRedirects: 0 },
    schema,
    { statuses: ANSWER_STATUSES },
  )
}
