import type { Route } from '../../shared/http/route.ts'
import { discoveryRoute } from './discovery.ts'
import { paidRoute } from './paid-route.ts'
import { listings } from './products.ts'

export const routes: Route[] = [...listings.map(paidRoute), discoveryRoute]
