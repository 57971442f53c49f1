import * as z from 'zod'
import { toRefusal } from '../../../shared/http/envelope.ts'
import type { RequestContext } from '../../../shared/http/route.ts'

export const TAXII_TYPE = 'application/taxii+json;version=2.1'
export const STIX_TYPE = 'application/stix+json;version=2.1'

export const errorSchema = z.object({ title: z.string(), description: z.string(), http_status: z.string() })

const TITLES: Record<number, string> = {
  400: 'Bad request',
  401: 'Not authenticated',
  403: 'Forbidden',
  404: 'Not found',
  405: 'Method not allowed',
  406: 'Not acceptable',
}

export function reply(body: object, headers: Record<string, string> = {}, status = 200): Response {
  return new Response(JSON.stringify(body), {
    status,
    headers: { 'content-type': TAXII_TYPE, 'cache-control': 'no-store', ...headers },
  })
}

/** TAXII 2.1, section 3.6. */
export function replyWithError(status: number, description: string, headers: Record<string, string> = {}): Response {
  return reply({ title: TITLES[status] ?? 'Server error', description, http_status: String(status) }, headers, status)
}

export function failAsTaxii(c: RequestContext, error: unknown): Response {
  const { status, message, extras } = toRefusal(c, error)
  const challenge = { 'www-authenticate': 'Basic realm="TAXII", Bearer realm="TAXII"' }
  return replyWithError(status, message, status === 401 ? challenge : extras.headers)
}

/** Whether an Accept header allows JSON that is not of another TAXII version. */
export function acceptsTaxii(accept: string | undefined): boolean {
  const fits = (range: string) =>
    /^\s*(\*\/\*|application\/(\*|json|(taxii|stix)\+json))\s*(;|$)/i.test(range) &&
    (/version\s*=\s*"?([\d.]+)/i.exec(range)?.[1] ?? '2.1') === '2.1'
  return !accept || accept.split(',').some(fits)
}
