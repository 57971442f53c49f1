import * as z from 'zod'
import { failureSchema } from '../../shared/http/envelope.ts'
import { getOrigin, type ReplyDescription, type RequestContext, type Route } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { ORIGIN_MARK } from './content.ts'

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ')

async function serve(c: RequestContext): Promise<Response> {
  // Imported late, because the build reads these routes before there is any content.
  // biome-ignore lint/correctness/noUndeclaredDependencies: the build supplies it.
  const file = (await import('site-content')).default[c.req.path]
  if (!file) throw new Refusal('not_found', 'There is no such file.')
  // The Host header is the caller's, and may hold quotes.
  const origin = getOrigin(c).replace(/["'`&$;(){}!*<>\\]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)
  return new Response(file.text.replaceAll(ORIGIN_MARK, origin), {
    headers: {
      'content-type': `${file.mediaType}; charset=utf-8`,
      // An asset's name holds a hash of its text.
      'cache-control': c.req.path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache',
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'access-control-allow-origin': '*',
    },
  })
}

function page(path: string, summary: string, reply: ReplyDescription, failures: number[] = []): Route<never> {
  const refusals = Object.fromEntries([...failures, 500].map((status) => [status, { schema: failureSchema }]))
  const replies = { 200: reply, ...refusals }
  return { methods: ['GET'], path, access: 'public', tag: 'pages', summary, replies, handle: serve }
}

export const routes: Route<never>[] = [
  page('/', 'Shows the console.', { mediaType: 'text/html' }),
  page('/docs', 'Shows this reference.', { mediaType: 'text/html' }),
  page('/openapi.json', 'Describes every route in OpenAPI 3.1.', { schema: z.looseObject({ openapi: z.string() }) }),
  page('/llms.txt', 'Tells a language model how to call the service.', { mediaType: 'text/plain' }),
  page(
    '/assets/:file',
    'Serves a script, style sheet or icon of the console and the reference.',
    { mediaType: 'text/javascript', otherMediaTypes: ['text/css', 'image/svg+xml'] },
    [404],
  ),
]
