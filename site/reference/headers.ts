import type { Route } from '../../shared/http/route.ts'
import { type Reference, refer } from './document.ts'

const text = { type: 'string' }
const whole = { type: 'integer' }

export const replyHeaders: Record<string, object> = {
  'X-Request-Id': { description: 'Names this request in the logs and the ledger.', required: true, schema: text },
  'X-RS-Charged-USD': { description: 'What this call took, in US dollars.', required: true, schema: text },
  'Idempotent-Replayed': { description: 'Present on the stored answer of an earlier request.', schema: text },
  'Retry-After': { description: 'The seconds to wait before a retry.', schema: whole },
  ETag: { description: 'Names this version of the list, for `If-None-Match`.', required: true, schema: text },
  Allow: { description: 'The methods that the path takes.', required: true, schema: text },
  'PAYMENT-REQUIRED': { description: 'The x402 v2 challenge, as base64 of JSON.', required: true, schema: text },
  'PAYMENT-RESPONSE': { description: 'The x402 v2 receipt. Under v1 it is `X-PAYMENT-RESPONSE`.', schema: text },
  'RateLimit-Limit': { description: 'The daily cap.', schema: whole },
  'RateLimit-Remaining': { description: 'What is left of it.', schema: whole },
  'RateLimit-Reset': { description: 'The seconds until midnight UTC.', schema: whole },
}

export function listReplyHeaders({ priceUsd, access, replies }: Route, status: number): Record<string, Reference> {
  const isSale = status === 200 && priceUsd !== undefined
  const isCapped = access === 'optional-key' && (status === 200 || status === 429)
  const names = [
    'X-Request-Id',
    isSale && ['X-RS-Charged-USD', 'Idempotent-Replayed'],
    isSale && access === 'x402' && 'PAYMENT-RESPONSE',
    status === 402 && access === 'x402' && 'PAYMENT-REQUIRED',
    status < 400 && 304 in replies && 'ETag',
    status === 405 && 'Allow',
    [429, 502, 503].includes(status) && 'Retry-After',
    isCapped && ['RateLimit-Limit', 'RateLimit-Remaining', 'RateLimit-Reset'],
  ]
  return Object.fromEntries(names.flat().flatMap((name) => (name ? [[name, refer('headers', name)]] : [])))
}
