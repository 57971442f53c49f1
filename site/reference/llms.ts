import { ORIGIN_MARK } from '../../workers/site/content.ts'
import { type Document, type Endpoint, getExample, listEndpoints } from './document.ts'
import { formatPrice, writeFirstCall } from './example.ts'
import { guide, SUMMARY } from './guide.ts'

const LONGEST_EXAMPLE = 240

/** In the llms.txt convention: a title, a summary, prose without headings, then sections that list links. */
export function writeLlmsText(document: Document): string {
  const endpoints = listEndpoints(document).filter(
    (endpoint) => endpoint.method === 'POST' && !['x402', 'admin'].includes(endpoint['x-access'] ?? ''),
  )
  const sections = document.tags.flatMap((tag) => {
    const lines = endpoints.filter(({ tags, requestBody }) => requestBody && tags.includes(tag.name)).map(describe)
    return lines.length > 0 ? [`## ${tag['x-displayName']}`, lines.join('\n')] : []
  })
  const blocks = [
    '# Redshank',
    `> ${SUMMARY}`,
    `The base address is ${ORIGIN_MARK}. A first call:`,
    `\`\`\`sh\n${writeFirstCall(document)}\n\`\`\``,
    ...Object.values(guide).flat(),
    'Without a key, `/v1/link-check` and `/v1/wallet-risk` are free under a daily cap. Where the deployment takes payments, a check can also be bought at `/v1/payg/NAME` over x402. With a key, `/mcp` offers the checks as MCP tools.',
    '## Reference',
    [
      `- [OpenAPI document](${ORIGIN_MARK}/openapi.json): every route, with its schemas, errors and price`,
      `- [Checks](${ORIGIN_MARK}/v1/checks): prices, schemas, and which checks this deployment can answer`,
      `- [x402 discovery](${ORIGIN_MARK}/.well-known/x402.json): what can be paid for per call, and on which networks`,
    ].join('\n'),
    ...sections,
    '## Optional',
    `- [Reference for people](${ORIGIN_MARK}/docs): also TAXII, webhook events and the operator's routes`,
  ]
  return `${blocks.join('\n\n')}\n`
}

function describe(endpoint: Endpoint): string {
  const { path, operationId, summary } = endpoint
  const example = JSON.stringify(getExample(endpoint) ?? {})
  const body = example.length > LONGEST_EXAMPLE ? '' : ` Example body: \`${example}\``
  const price = formatPrice(endpoint)
  return `- [POST ${path}](${ORIGIN_MARK}/docs#${operationId}): ${summary}${price ? ` ${price}.` : ''}${body}`
}
