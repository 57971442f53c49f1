import { createApp } from '../../shared/http/app.ts'
import type { Route } from '../../shared/http/route.ts'
import type { Env } from '../../shared/platform/env.ts'
import { logError } from '../../shared/platform/log.ts'
import { getMeter, toRateLimitHeaders } from './allowance.ts'
import type { Bound } from './bindings.ts'
import { routes } from './routes.ts'

/** Any page may call these routes: they read no cookie. */
const CORS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'RateLimit-Limit, RateLimit-Remaining, RateLimit-Reset, Retry-After, X-Request-Id',
}
const PREFLIGHT = {
  'access-control-allow-methods': 'POST, OPTIONS',
  // The wildcard does not cover Authorization.
  'access-control-allow-headers': 'Content-Type, Authorization, X-RS-API-KEY, X-RS-Deadline-Ms, *',
  'access-control-max-age': '86400',
}

const preflights = routes.map(
  ({ path }): Route<Bound> => ({
    methods: ['OPTIONS'],
    path,
    access: 'public',
    summary: "Answers a browser's preflight request.",
    replies: { 204: {} },
    handle: () => new Response(null, { status: 204, headers: PREFLIGHT }),
  }),
)

const app = createApp([...routes, ...preflights], { headers: CORS })

export default {
  async fetch(request, env, context): Promise<Response> {
    const response = await app.fetch(request, env, context)
    if (!response.headers.has('ratelimit-limit')) await addAddressAllowance(response, request, env)
    return response
  },
} satisfies ExportedHandler<Env<Bound>>

/** For replies that come before the caller is known: a preflight, a wrong method, a bad key. */
async function addAddressAllowance(response: Response, request: Request, env: Env<'OPEN_CAPS'>): Promise<void> {
  try {
    const { cap, limit } = getMeter(env, request.headers, null)
    const headers = toRateLimitHeaders(await cap.peek(limit))
    for (const [name, value] of Object.entries(headers)) response.headers.set(name, value)
  } catch (error) {
    logError('cap.unreachable', error)
  }
}
