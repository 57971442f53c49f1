import type { Access } from '../../shared/http/route.ts'
import { formatUsd, usd } from '../../shared/platform/money.ts'
import { ORIGIN_MARK } from '../../workers/site/content.ts'
import { writeCurl } from '../curl.ts'
import { type Document, type Endpoint, getExample, listEndpoints } from './document.ts'
import { PATH_PARAMETERS } from './glossary.ts'
import { accessRules } from './security.ts'

export function writeExample(endpoint: Endpoint): string {
  const { header } = accessRules[endpoint['x-access'] as Access]
  const path = endpoint.path.replace(/\{(\w+)\}/g, (_, name) => PATH_PARAMETERS[name]?.example ?? name.toUpperCase())
  const accept = path === '/mcp' && 'Accept: application/json, text/event-stream'
  const headers = [header, accept].filter((line) => typeof line === 'string')
  return writeCurl({ method: endpoint.method, url: ORIGIN_MARK + path, headers, body: getExample(endpoint) })
}

/** A call that every deployment can answer, with no provider and no data. */
export function writeFirstCall(document: Document): string {
  const first = listEndpoints(document).find(({ path }) => path === '/v1/metered/secret-scan-text')
  if (!first) throw new Error('The check of the first example is gone.')
  return writeExample(first)
}

export function formatPrice(endpoint: Endpoint | undefined): string | null {
  const price = endpoint?.['x-price-usd']
  return price === undefined ? null : `$${formatUsd(usd(price))}`
}
