// The parts of OpenAPI 3.1 that our document uses.

export interface Schema {
  $ref?: string
  type?: string | string[]
  description?: string
  properties?: Record<string, Schema>
  propertyNames?: Schema
  additionalProperties?: Schema
  required?: string[]
  items?: Schema
  anyOf?: Schema[]
  oneOf?: Schema[]
  enum?: unknown[]
  const?: unknown
  default?: unknown
  pattern?: string
  minimum?: number
  maximum?: number
  maxItems?: number
  'x-identifier'?: string
}

export type Reference = { $ref: string }
export type Content = Record<string, { schema?: Schema; example?: unknown }>

export interface Parameter {
  name: string
  in: 'path' | 'query' | 'header'
  required?: boolean
  description?: string
  schema: Schema
  example?: string
}

export interface Reply {
  description: string
  headers?: Record<string, Reference>
  content?: Content
}

export interface Operation {
  operationId: string
  tags: string[]
  summary: string
  description?: string
  security: Record<string, never[]>[]
  parameters?: (Parameter | Reference)[]
  requestBody?: { required: boolean; content: Content }
  responses: Record<string, Reply | Reference>
  'x-access'?: string
  'x-price-usd'?: number
}

export interface Tag {
  name: string
  description: string
  'x-displayName': string
}

export interface Document {
  openapi: string
  info: { title: string; version: string; summary: string; description: string; license: object }
  servers: { url: string }[]
  tags: Tag[]
  paths: Record<string, Record<string, Operation>>
  webhooks: Record<string, { post: Operation }>
  components: Record<'schemas' | 'responses' | 'parameters' | 'headers' | 'securitySchemes', Record<string, object>>
}

export interface Endpoint extends Operation {
  /** In capitals. */
  method: string
  path: string
}

export function listEndpoints({ paths }: Document): Endpoint[] {
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  )
}

export function refer(kind: keyof Document['components'], name: string): Reference {
  return { $ref: `#/components/${kind}/${name}` }
}

/** The component that a reference points to, or the value itself. */
export function resolve<T extends object>(document: Document, value: T | Reference): T {
  if (!('$ref' in value) || !value.$ref) return value as T
  const { $ref, ...beside } = value
  const steps = $ref.split('/').slice(1)
  return { ...steps.reduce<object>((node, step) => Reflect.get(node, step), document), ...beside } as T
}

export function getExample({ requestBody }: Operation): unknown {
  return requestBody?.content['application/json']?.example
}

export function toPascalCase(text: string): string {
  return text.replace(/(?:^|[^a-z\d]+)([a-z\d]|$)/gi, (_, letter) => letter.toUpperCase()).replace(/[^a-z\d]/gi, '')
}
