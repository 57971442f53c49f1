import type { CheckListing } from './index.ts'

interface Schema {
  type?: string | string[]
  anyOf?: Schema[]
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  enum?: string[]
  pattern?: string
  maxItems?: number
  description?: string
  'x-identifier'?: string
}

/** A field of a check's request, as its published schema describes it. */
export interface Field {
  name: string
  /** Of the value, or of each item of a list. */
  type?: string
  identifier?: string
  pattern?: string
  choices?: string[]
  isRequired: boolean
  isList: boolean
  maxItems?: number
  /** In a list of objects, the member that takes a value. */
  member?: string
  description?: string
}

/** A nullable field, or one with several forms, is taken in its text form if it has one. */
function unwrap(schema: Schema): Schema {
  const form = schema.anyOf?.find(({ type }) => type === 'string') ?? schema.anyOf?.[0]
  return form ? { ...schema, ...unwrap(form) } : schema
}

export function listFields(check: CheckListing): Field[] {
  const { properties = {}, required = [] } = check.input_schema as Schema
  return Object.entries(properties).map(([name, given]) => {
    const schema = unwrap(given)
    const item = unwrap(schema.items ?? schema)
    const [member, inner] = Object.entries(item.properties ?? {}).find(([, one]) => one['x-identifier']) ?? []
    const { type, pattern, enum: choices, 'x-identifier': identifier } = inner ?? item
    const { maxItems, description } = schema
    const isList = schema.type === 'array'
    return {
      name,
      type: type && [type].flat().join(' or '),
      identifier,
      pattern,
      choices,
      isRequired: required.includes(name),
      isList,
      maxItems,
      member,
      description,
    }
  })
}
