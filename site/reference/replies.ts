import { failureSchema } from '../../shared/http/envelope.ts'
import type { ReplyDescription, Route } from '../../shared/http/route.ts'
import { type Content, type Operation, type Reply, refer, toPascalCase } from './document.ts'
import { STATUSES } from './glossary.ts'
import { listReplyHeaders } from './headers.ts'
import type { Schemas } from './schemas.ts'

/** Describes each route's replies, and keeps the failures that routes share. */
export class Replies {
  readonly failures: Record<string, Reply> = {}
  readonly #schemas: Schemas

  constructor(schemas: Schemas) {
    this.#schemas = schemas
    schemas.add('Failure', failureSchema)
  }

  describe(route: Route, name: string): Operation['responses'] {
    const { replies } = route
    // The router refuses a wrong method, in the shape of the route's other failures, unless those are pages.
    const all = { 405: replies[500]?.schema ? replies[500] : { schema: failureSchema }, ...replies }
    const described = Object.entries(all).map(([code, reply]) => {
      const status = Number(code)
      const [title, description] = STATUSES[status] ?? [`Status${status}`, `Status ${status}.`]
      const area = toPascalCase(route.path === '/mcp' ? 'mcp' : (route.tag ?? ''))
      const content = this.#describeContent(reply, status < 400 ? `${name}Reply` : `${area}Failure`)
      const response = { description, headers: listReplyHeaders(route, status), ...(content && { content }) }
      return [code, status < 400 ? response : this.#share(response, [title, area + title, name + title])]
    })
    return Object.fromEntries(described)
  }

  #describeContent({ schema, mediaType, otherMediaTypes = [] }: ReplyDescription, name: string): Content | null {
    if (!schema && !mediaType) return null
    const text = { schema: { type: 'string' } }
    return {
      [mediaType ?? 'application/json']: schema ? { schema: this.#schemas.add(name, schema) } : text,
      ...Object.fromEntries(otherMediaTypes.map((type) => [type, text])),
    }
  }

  /** Under the first of the names that is free, or that holds the same reply. */
  #share(reply: Reply, names: string[]) {
    const name = names.find((one) => JSON.stringify(this.failures[one] ?? reply) === JSON.stringify(reply))
    if (!name) return reply
    this.failures[name] = reply
    return refer('responses', name)
  }
}
