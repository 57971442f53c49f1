import type { Route } from '../../../shared/http/route.ts'
import { deliveriesRoute, replayRoute, testRoute } from './deliveries.ts'
import { configureRoute, rotateSecretRoute } from './registration.ts'

export const webhookRoutes: Route[] = [configureRoute, deliveriesRoute, testRoute, replayRoute, rotateSecretRoute]
