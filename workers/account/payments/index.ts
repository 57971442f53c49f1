import type { Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { checkoutRoutes } from './checkout.ts'
import { heldEventRoutes } from './held-events.ts'
import { topupPageRoutes } from './topup-page.ts'
import { stripeWebhookRoute } from './webhook.ts'

export const paymentRoutes: Route<Bound>[] = [
  ...checkoutRoutes,
  ...topupPageRoutes,
  stripeWebhookRoute,
  ...heldEventRoutes,
]
