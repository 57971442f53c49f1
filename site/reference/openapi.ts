import type { Method, Route } from '../../shared/http/route.ts'
import { formatUsd, usd } from '../../shared/platform/money.ts'
import { ORIGIN_MARK } from '../../workers/site/content.ts'
import { type Document, type Operation, type Parameter, refer, toPascalCase } from './document.ts'
import { describeEvents } from './events.ts'
import { PATH_PARAMETERS } from './glossary.ts'
import { guide, SUMMARY } from './guide.ts'
import { replyHeaders } from './headers.ts'
import { Replies } from './replies.ts'
import { Schemas, toSchema } from './schemas.ts'
import { accessRules, securitySchemes } from './security.ts'
import { describeTags } from './tags.ts'

export function createDocument(routes: Route[]): Document {
  const schemas = new Schemas()
  const replies = new Replies(schemas)
  const paths: Document['paths'] = {}
  for (const route of routes) {
    const operations = route.methods.map((method) => [method.toLowerCase(), describe(route, method, schemas, replies)])
    const path = toTemplate(route.path)
    paths[path] = { ...paths[path], ...Object.fromEntries(operations) }
  }
  const webhooks = describeEvents(schemas)
  const sections = Object.entries(guide).flatMap(([heading, paragraphs]) => [`## ${heading}`, ...paragraphs])
  return {
    openapi: '3.1.0',
    info: {
      title: 'Redshank',
      version: '1.1.0',
      summary: SUMMARY,
      description: sections.join('\n\n'),
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: ORIGIN_MARK }],
    tags: describeTags([...routes.flatMap(({ tag }) => tag ?? []), 'events']),
    paths,
    webhooks,
    components: {
      securitySchemes,
      parameters: Object.fromEntries(routes.flatMap(listHeaders).map((header) => [toPascalCase(header.name), header])),
      headers: replyHeaders,
      responses: replies.failures,
      schemas: schemas.list(),
    },
  }
}

/** TAXII's paths are served with and without their closing slash, and OpenAPI's tools prefer none. */
export function toTemplate(path: string): string {
  return path.replace(/:(\w+)/g, '{$1}').replace(/(?<=.)\/$/, '')
}

function describe(route: Route, method: Method, schemas: Schemas, replies: Replies): Operation {
  const { body, priceUsd, access } = route
  const name = toPascalCase(route.path.replace(/^\/v1\/(metered\/)?|:/g, '')) || 'Console'
  // An open route has the name of the metered check that it mirrors.
  const prefix = access === 'optional-key' ? 'open' : method === 'POST' ? '' : method.toLowerCase()
  const price = priceUsd === undefined ? undefined : `Costs $${formatUsd(usd(priceUsd))} a call.`
  const headers = listHeaders(route).map((header) => refer('parameters', toPascalCase(header.name)))
  const parameters = [...listParameters(route), ...headers]
  return {
    operationId: (prefix + name).replace(/^./, (letter) => letter.toLowerCase()),
    tags: [route.tag ?? ''],
    summary: route.summary,
    description: [route.description, price].filter(Boolean).join('\n\n') || undefined,
    'x-access': access,
    'x-price-usd': priceUsd,
    security: accessRules[access].security,
    ...(parameters.length > 0 && { parameters }),
    ...(body &&
      method !== 'GET' && {
        requestBody: {
          required: !body.schema.safeParse({}).success,
          content: {
            'application/json': { schema: schemas.add(`${name}Request`, body.schema), example: body.example },
          },
        },
      }),
    responses: replies.describe(route, name),
  }
}

function listParameters({ path, query }: Route): Parameter[] {
  const inPath = (path.match(/(?<=:)\w+/g) ?? []).map(
    (name): Parameter => ({ name, in: 'path', required: true, schema: { type: 'string' }, ...PATH_PARAMETERS[name] }),
  )
  return [...inPath, ...toParameters(query, 'query')]
}

function listHeaders({ headers }: Route): Parameter[] {
  return toParameters(headers, 'header')
}

function toParameters(fields: Route['query'], place: 'query' | 'header'): Parameter[] {
  const { properties = {}, required = [] } = fields ? toSchema(fields) : {}
  return Object.entries(properties).map(([name, { description, ...schema }]) => ({
    name,
    in: place,
    required: required.includes(name),
    description,
    schema,
  }))
}
