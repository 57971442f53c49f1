import type { Bound as Surface } from './bindings.ts'

/** The first match wins. Each surface answers 404 and 405 for the paths under it, and the site for the rest. */
const surfaces: [RegExp, Surface][] = [
  [/^\/(v1\/metered\/(mcp-registry-risk|prompt-injection-breach)$|v1\/tap\/|mcp$)/, 'AGENT'],
  [/^\/v1\/(metered\/|result\/|checks$)/, 'METERED'],
  [/^\/(v1\/payg\/|\.well-known\/x402\.json$)/, 'PAYG'],
  [/^\/v1\/(link-check|wallet-risk)$/, 'OPEN'],
  [/^\/(v1\/(intel|report|r)\/|taxii2(\/|$))/, 'INTEL'],
  [/^\/v1\/(watches|findings)\//, 'WATCH'],
  [/^\/(v1\/(account|admin|webhook|stripe)\/|health$|topup(\/|$))/, 'ACCOUNT'],
]

export default {
  async fetch(request, env): Promise<Response> {
    const { pathname } = new URL(request.url)
    const surface = surfaces.find(([pattern]) => pattern.test(pathname))?.[1] ?? 'SITE'
    try {
      return await env[surface].fetch(request)
    } catch {
      const requestId = crypto.randomUUID()
      console.error(JSON.stringify({ event: 'surface.unreachable', request_id: requestId, surface }))
      const error = 'The service could not answer. Retry under the same Idempotency-Key.'
      const failure = { ok: false, error, code: 'internal', retryable: true }
      return Response.json(failure, { status: 500, headers: { 'x-request-id': requestId } })
    }
  },
} satisfies ExportedHandler<Record<Surface, Fetcher>>
