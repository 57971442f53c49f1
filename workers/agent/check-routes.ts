import { agentChecks } from '../../shared/checks/agent/index.ts'
import { meteredRoute } from '../../shared/http/metered-route.ts'
import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'

/** The agent-security checks. They take `X-API-Key` in place of a bearer token, and never answer 402. */
export const checkRoutes: Route<Bound>[] = agentChecks.map((check) => meteredRoute(check, { access: 'agent-key' }))
