import { httpbis, type Request } from 'http-message-signatures'
import type { SignedMessage, SignedRequest } from './message.ts'
import type { Signature } from './parse-signatures.ts'
import { Rejection } from './rejection.ts'

/** The text that was signed (RFC 9421, 2.5). */
export function createSignatureBase(message: SignedMessage, signature: Signature): string {
  const headers = Object.fromEntries(message.fields)
  const derived = 'status' in message ? new Map<string, string>() : deriveAsReceived(message)
  const subject =
    'status' in message
      ? { status: message.status, headers }
      : { method: message.method, url: derived.get('@target-uri') ?? '', headers }
  const config = {
    fields: signature.components.map((component) => component.identifier),
    componentParser(name: string, parameters: Map<string, unknown>) {
      const value = parameters.size === 0 ? derived.get(name) : undefined
      return value === undefined ? null : [value]
    },
  }
  try {
    const lines = httpbis.createSignatureBase(config, subject as Request)
    return httpbis.formatSignatureBase([...lines, ['"@signature-params"', [signature.parametersText]]])
  } catch {
    throw new Rejection('component_missing', 'The signature covers a component that the request does not have.')
  }
}

/** The library derives these from a parsed URL, in which `/admin/../cart` would pass for a signed `/cart`. */
function deriveAsReceived({ method, scheme, authority, path, query }: SignedRequest): Map<string, string> {
  return new Map([
    ['@method', method],
    ['@authority', authority],
    ['@path', path],
    ['@query', query || '?'],
    ['@request-target', path + query],
    ['@target-uri', `${scheme}://${authority}${path}${query}`],
  ])
}
