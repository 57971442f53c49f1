import { Ajv2020 } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { type Document, type Endpoint, listEndpoints, type Reply, resolve } from '../../site/reference/document.ts'

export type Contract = Awaited<ReturnType<typeof loadContract>>

/** The document leaves objects open, so that fields can be added. Here a field that it does not name is a fault. */
function closeObjects(_: string, node: any) {
  return node?.type === 'object' && node.properties ? { additionalProperties: false, ...node } : node
}

/** The served OpenAPI document, as a judge of replies. */
export async function loadContract(url: string) {
  const text = await (await fetch(`${url}/openapi.json`)).text()
  const document: Document = JSON.parse(text)
  const ajv = new Ajv2020({ strict: false, allErrors: true, code: { optimize: false } })
  addFormats(ajv)
  ajv.addSchema({ components: JSON.parse(text, closeObjects).components }, 'document')

  function findSchemaFaults({ $ref }: { $ref?: string } = {}, value: unknown): string[] {
    if (!$ref) return ['has no named schema']
    const validate = ajv.getSchema(`document${$ref}`)
    if (!validate) return [`refers to ${$ref}, which is missing`]
    validate(value)
    return (validate.errors ?? []).map((one) => `${one.instancePath} ${one.message} ${JSON.stringify(one.params)}`)
  }

  async function findReplyFaults(endpoint: Endpoint, response: Response): Promise<string[]> {
    const body = await response.text()
    const described = endpoint.responses[response.status]
    if (!described) return [`is not a documented status: ${body.slice(0, 200)}`]
    const { headers = {}, content } = resolve<Reply>(document, described)
    const faults = Object.entries(headers)
      .filter(([name, header]) => resolve<any>(document, header).required && !response.headers.has(name))
      .map(([name]) => `lacks the header ${name}`)
    if (!content) return body ? [...faults, 'has a body'] : faults
    const type = response.headers.get('content-type')?.replace(/;\s*charset=.*/i, '') ?? ''
    if (!content[type]) return [...faults, `is ${type}, not ${Object.keys(content).join(' or ')}`]
    return type.includes('json') ? [...faults, ...findSchemaFaults(content[type].schema, JSON.parse(body))] : faults
  }

  return { document, endpoints: listEndpoints(document), findSchemaFaults, findReplyFaults }
}
