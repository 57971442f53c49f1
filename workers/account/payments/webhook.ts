import * as z from 'zod'
import { applyEvent } from '../../../shared/billing/stripe/events.ts'
import { readBytes } from '../../../shared/http/body.ts'
import { describeReplies, succeed } from '../../../shared/http/envelope.ts'
import type { Route } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { verifyStripeEvent } from '../../../shared/providers/stripe.ts'
import type { Bound } from '../bindings.ts'

export const stripeWebhookRoute: Route<Bound> = {
  methods: ['POST'],
  path: '/v1/stripe/webhook',
  access: 'public',
  tag: 'service',
  summary: "Takes Stripe's events.",
  description: 'The raw body must match `Stripe-Signature`. An event that is not ours gets 200 with `handled: false`.',
  replies: describeReplies(z.object({ received: z.literal(true), handled: z.boolean() }), [400, 404, 502]),
  async handle(c) {
    const secret = c.env.STRIPE_WEBHOOK_SECRET
    if (!secret)
      throw new Refusal('not_configured', 'This route is off, because no STRIPE_WEBHOOK_SECRET is set.', {
        status: 404,
      })
    const body = await readBytes(c.req.raw, { bytes: 2 ** 20 })
    const signature = c.req.header('stripe-signature')
    const event = signature && (await verifyStripeEvent(body, signature, secret))
    if (!event)
      throw new Refusal(
        'invalid_request',
        'Stripe-Signature is missing, too old, or does not match an event in the body.',
      )
    return succeed({ received: true, handled: await applyEvent(c.env, event) })
  },
}
