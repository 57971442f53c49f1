import { defineProvider, type SimulatedProvider } from '../provider.ts'
import { answerApi } from '../stripe/api.ts'
import { answerCheckout, answerPortal } from '../stripe/pages.ts'
import { createState, type StripeState, stripeSettings } from '../stripe/state.ts'
import { ApiError } from '../stripe/wire.ts'

const hosts: Record<string, typeof answerApi> = {
  'api.stripe.com': answerApi,
  'checkout.stripe.com': answerCheckout,
  'billing.stripe.com': answerPortal,
}

export const stripe: SimulatedProvider<StripeState> = defineProvider({
  source: 'stripe',
  prefixes: Object.keys(hosts).map((host) => `${host}/`),
  settings: stripeSettings,
  createState,
  handle: (request, state) =>
    (hosts[new URL(request.url).host] ?? answerApi)(request, state).catch((error) => {
      if (error instanceof ApiError) return error.toResponse()
      throw error
    }),
})
