import { tapVerify } from '../../shared/checks/agent/tap/verify.ts'
import { meteredRoute } from '../../shared/http/metered-route.ts'
import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'
import { checkRoutes } from './check-routes.ts'
import { mcpRoute } from './mcp/route.ts'

export const routes: Route<Bound>[] = [...checkRoutes, meteredRoute(tapVerify, { path: '/v1/tap/verify' }), mcpRoute]
