import { reconcilePayments } from '../../shared/billing/x402/reconcile.ts'
import { createApp } from '../../shared/http/app.ts'
import type { Route } from '../../shared/http/route.ts'
import type { Env } from '../../shared/platform/env.ts'
import type { Bound } from './bindings.ts'
import { routes } from './routes.ts'

/** No cookie or key is involved, so any page may pay. */
const headers = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers':
    'PAYMENT-REQUIRED, PAYMENT-RESPONSE, X-PAYMENT-RESPONSE, X-RS-Charged-USD, X-Request-Id, Idempotent-Replayed, Retry-After',
}

const preflightRoute: Route<Bound> = {
  methods: ['OPTIONS'],
  path: '/*',
  access: 'public',
  summary: 'Lets a browser send a payment.',
  replies: { 204: {} },
  handle: () =>
    new Response(null, {
      status: 204,
      headers: {
        'access-control-allow-methods': 'GET, POST',
        // The official client sends Access-Control-Expose-Headers as a request header.
        'access-control-allow-headers':
          'Content-Type, Cache-Control, X-RS-Deadline-Ms, PAYMENT-SIGNATURE, X-PAYMENT, Access-Control-Expose-Headers, *',
        'access-control-max-age': '86400',
      },
    }),
}

const app = createApp(routes, { headers })
const preflight = createApp([preflightRoute], { headers })

export default {
  fetch: (request, env, context) => (request.method === 'OPTIONS' ? preflight : app).fetch(request, env, context),
  scheduled: (_controller, env) => reconcilePayments(env),
} satisfies ExportedHandler<Env<Bound>>
