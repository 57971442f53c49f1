import { createApp } from '../../../shared/http/app.ts'
import type { Route } from '../../../shared/http/route.ts'
import { makeFaulty } from './faulty-env.ts'
import { tell } from './weather.ts'

/** Serves routes over faulty bindings, and tells each attempt's request id, which a client that is cut off never learns. */
export function serveFaultily(routes: Route[]) {
  const app = createApp(
    routes.map((route) => ({
      ...route,
      handle(c) {
        const attempt = c.req.header('x-soak-attempt')
        if (attempt) tell({ attempt, requestId: c.get('requestId') })
        return route.handle(c)
      },
    })),
  )
  return {
    fetch(request: Request, env: any, context: any) {
      // A call that MCP forwards is charged under the id of the inner request, which is told last.
      const forward = (inner: any) => {
        const named = new Request(inner)
        named.headers.set('x-soak-attempt', request.headers.get('x-soak-attempt') ?? '')
        return env.METERED.fetch(named)
      }
      return app.fetch(request, { ...makeFaulty(env), METERED: { fetch: forward } }, context)
    },
  }
}
