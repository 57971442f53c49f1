import type * as z from 'zod'

type Schema = z.core.JSONSchema.JSONSchema

/** The TypeScript type of a JSON Schema as zod writes it. What it cannot express is an error, never `any`. */
export function printType(schema: Schema | boolean, indent = ''): string {
  if (typeof schema === 'boolean') return schema ? 'unknown' : 'never'
  if (schema.$ref || schema.prefixItems) throw new Error('References and tuples have no printed type yet')
  const join = (types: string[], sign: string) => [...new Set(types)].join(sign)
  const choices = schema.anyOf ?? schema.oneOf
  const values = schema.const === undefined ? schema.enum : [schema.const]
  if (values)
    return join(
      values.map((value) => JSON.stringify(value)),
      ' | ',
    )
  if (choices)
    return join(
      choices.map((choice) => printType(choice, indent)),
      ' | ',
    )
  if (schema.allOf)
    return join(
      schema.allOf.map((part) => `(${printType(part, indent)})`),
      ' & ',
    )
  if (schema.type === undefined) return schema.not ? 'never' : 'unknown'

  const types = [schema.type].flat().map((type) => {
    if (type === 'object') return printObject(schema, indent)
    if (type === 'array') return `Array<${printType((schema.items ?? true) as Schema | boolean, indent)}>`
    return type === 'integer' ? 'number' : type
  })
  return join(types, ' | ')
}

function printObject(
  { properties, required = [], additionalProperties, propertyNames }: Schema,
  indent: string,
): string {
  if (!properties) {
    const record = `Record<${printType(propertyNames ?? { type: 'string' })}, ${printType(additionalProperties ?? true, indent)}>`
    return typeof propertyNames === 'object' && propertyNames.enum && required.length === 0
      ? `Partial<${record}>`
      : record
  }
  const inner = `${indent}  `
  const members = Object.entries(properties).flatMap(([name, member]) => [
    ...(typeof member === 'object' && member.description
      ? [`/** ${member.description.replaceAll('*/', '*\\/')} */`]
      : []),
    `${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${printType(member, inner)}`,
  ])
  if (additionalProperties) members.push('[name: string]: unknown')
  return `{\n${members.map((member) => `${inner}${member}\n`).join('')}${indent}}`
}
