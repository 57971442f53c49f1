import * as z from 'zod'
import { encodeHeader } from '../../shared/billing/x402/payment.ts'
import { createPaymentContext } from '../../shared/billing/x402/settlements.ts'
import { getBazaar } from '../../shared/calls/x402/bazaar.ts'
import {
  describeResource,
  listRequirements,
  listV1Requirements,
  noFeePayer,
  type Product,
} from '../../shared/calls/x402/offers.ts'
import { failureSchema } from '../../shared/http/envelope.ts'
import type { Env } from '../../shared/platform/env.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { requireAvailable } from './products.ts'

export const challengeSchema = failureSchema.extend({
  x402Version: z.literal(1),
  accepts: z.array(z.record(z.string(), z.unknown())),
})

/** One 402 for both versions of x402: v2 in its header, and v1 inside our failure envelope. */
export async function createChallenge(env: Env<'CORPUS'>, product: Product, error: string): Promise<Refusal> {
  await requireAvailable(env, product.check)
  const accepts = await listRequirements(createPaymentContext(env), product)
  if (accepts.length === 0) return noFeePayer()
  const extensions = { bazaar: getBazaar(product.check) }
  const required = { x402Version: 2, error, resource: describeResource(product), accepts, extensions }
  return new Refusal('payment_required', error, {
    headers: { 'payment-required': encodeHeader(required) },
    body: { x402Version: 1, accepts: listV1Requirements(product) },
  })
}
