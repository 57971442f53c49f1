import * as fc from 'fast-check'
import * as z from 'zod'
import { anyJson, identifiers, number, text } from './values.ts'

type Schema = Record<string, any>

export function toJsonSchema(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
}

/**
 * Values that fit what a schema publishes. A refinement may still refuse one, so each part of `example` is also
 * tried in its place.
 */
export function fromSchema(schema: z.ZodType, example?: unknown): fc.Arbitrary<unknown> {
  return generate(toJsonSchema(schema), example)
}

function generate(schema: Schema, example?: any): fc.Arbitrary<unknown> {
  const made = generateType(schema, example)
  return example === undefined || schema.properties ? made : fc.oneof(fc.constant(example), made)
}

function generateType(schema: Schema, example: any): fc.Arbitrary<unknown> {
  const choices =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })))
  if (choices) return fc.oneof(...choices.map((choice: Schema) => generate(choice)))
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]))
  switch (schema.type) {
    case 'object':
      return generateObject(schema, example)
    case 'array': {
      if (schema.prefixItems) return fc.tuple(...schema.prefixItems.map((item: Schema) => generate(item)))
      const item = generate(schema.items ?? {}, example?.[0])
      return fc.array(item, { minLength: schema.minItems ?? 0, maxLength: Math.min(schema.maxItems ?? 4, 4) })
    }
    case 'string':
      if (identifiers[schema['x-identifier']]) return fc.constantFrom(...identifiers[schema['x-identifier']])
      return text.map((value) => value.slice(0, schema.maxLength).padEnd(schema.minLength ?? 0, 'a'))
    case 'integer':
    case 'number':
      return number
        .map((value) => Math.min(Math.max(value, schema.minimum ?? value), schema.maximum ?? Number.MAX_VALUE))
        .map((value) => (schema.type === 'integer' ? Math.ceil(value) : value))
    case 'boolean':
      return fc.boolean()
    default:
      return schema.type === 'null' ? fc.constant(null) : anyJson
  }
}

function generateObject({ properties, required = [], additionalProperties }: Schema, example: any) {
  if (!properties) return fc.dictionary(text, generate(additionalProperties || {}), { maxKeys: 3 })
  const members = Object.entries<Schema>(properties).map(([name, member]) => {
    const value = generate(member, example?.[name])
    if (required.includes(name)) return [name, value]
    // Optional members often exclude each other, so those of the example are the likelier ones.
    const weight = example?.[name] === undefined ? 1 : 9
    return [name, fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary: value, weight })]
  })
  return fc.record(Object.fromEntries(members)).map((value) => JSON.parse(JSON.stringify(value)))
}
