import type { Route } from '../../shared/http/route.ts'
import { discoveryRoute } from './discovery.ts'
import { paidRoute } from './paid-route.ts'
import { pricedChecks } from './products.ts'

export const routes: Route[] = [...pricedChecks.map(paidRoute), discoveryRoute]
