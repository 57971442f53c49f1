import { defineProvider, type SimulatedProvider } from '../provider.ts'

/** Visa's key set. Its state is the public keys, as JWKs; whoever signs adds theirs. */
export const visaDirectory: SimulatedProvider<object[]> = defineProvider<object[]>({
  source: 'visa-directory',
  prefixes: ['mcp.visa.com/'],
  createState: () => [],
  handle: (request, keys) =>
    request.method === 'GET' && new URL(request.url).pathname === '/.well-known/jwks'
      ? Response.json({ keys })
      : new Response('Not Found', { status: 404 }),
})
