export interface ObjectSchema {
  type: 'object'
  properties: Record<string, object>
  required?: string[]
  [keyword: string]: unknown
}

/**
 * MCP wants an object at the top of a schema, and model APIs refuse a union there. Alternatives are merged into one
 * object that accepts them all; the check itself still says what is wrong with a request.
 */
export function toObjectSchema(schema: Record<string, unknown>): ObjectSchema {
  const { anyOf, oneOf, ...rest } = schema
  const alternatives = ((anyOf ?? oneOf ?? []) as Record<string, unknown>[]).map(toObjectSchema)
  if (alternatives.length === 0) return { properties: {}, ...rest, type: 'object' }

  const members = Map.groupBy(
    alternatives.flatMap(({ properties }) => Object.entries(properties)),
    ([name]) => name,
  )
  const merge = (entries: [string, object][]) => {
    const forms = [...new Map(entries.map(([, form]) => [JSON.stringify(form), form])).values()]
    return forms.length === 1 && forms[0] ? forms[0] : { anyOf: forms }
  }
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries([...members].map(([name, entries]) => [name, merge(entries)])),
    required: [...members.keys()].filter((name) => alternatives.every(({ required }) => required?.includes(name))),
  }
}
