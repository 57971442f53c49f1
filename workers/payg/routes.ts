import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'
import { discoveryRoute } from './discovery.ts'
import { paidRoute } from './paid-route.ts'
import { pricedChecks } from './products.ts'

export const routes: Route<Bound>[] = [...pricedChecks.map(paidRoute), discoveryRoute]
