import type { Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { deliveriesRoute, replayRoute, testRoute } from './deliveries.ts'
import { configureRoute, rotateSecretRoute } from './registration.ts'

export const webhookRoutes: Route<Bound>[] = [
  configureRoute,
  deliveriesRoute,
  testRoute,
  replayRoute,
  rotateSecretRoute,
]
