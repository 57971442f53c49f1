import * as z from 'zod'
import { type Reference, refer, type Schema, toPascalCase } from './document.ts'
import { IDENTIFIERS, VERDICT_FIELDS } from './glossary.ts'

export function toSchema(type: z.ZodType): Schema {
  const { $schema, ...schema } = z.toJSONSchema(type, {
    io: 'input',
    override: ({ jsonSchema }) => annotate(jsonSchema as Schema),
  })
  return schema as Schema
}

function annotate(schema: Schema): void {
  // zod bounds every integer by what a double holds, which tells a reader nothing.
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum
  // A record with fixed keys is an object with those members.
  if (schema.propertyNames && schema.required && schema.additionalProperties) {
    const member = schema.additionalProperties
    schema.properties = Object.fromEntries(schema.required.map((name) => [name, member]))
    delete schema.propertyNames
    delete schema.additionalProperties
  }
  const hint = IDENTIFIERS[schema['x-identifier'] ?? '']
  if (hint) schema.description ??= hint
  const { properties } = schema
  if (!properties?.consulted) return
  for (const [name, description] of Object.entries(VERDICT_FIELDS)) {
    if (properties[name]) properties[name] = { description, ...properties[name] }
  }
}

/** The document's named schemas. Equal ones share a name. */
export class Schemas {
  readonly #names = new Map<string, string>()
  readonly #converted = new Map<z.ZodType, Reference>()

  add(wanted: string, type: z.ZodType): Reference {
    const reference = this.#converted.get(type) ?? this.#register(wanted, toSchema(type))
    this.#converted.set(type, reference)
    return reference
  }

  /** All of them, with each record that several use moved out under the name of its field. */
  list(): Record<string, Schema> {
    const uses = new Map<string, number>()
    const roots = [...this.#names].map(([text, name]) => [name, parseAt(name, text)] as const)
    for (const [, root] of roots) {
      replaceRecords(root, (record) => {
        const text = JSON.stringify(record)
        uses.set(text, (uses.get(text) ?? 0) + 1)
        return record
      })
    }
    for (const [, root] of roots) {
      replaceRecords(root, (record, field) =>
        (uses.get(JSON.stringify(record)) ?? 0) > 1 ? this.#register(toSingular(field), record) : record,
      )
    }
    const all = [...this.#names].map(([text, name]) => [name, JSON.parse(text)])
    return Object.fromEntries([...all, ...roots])
  }

  #register(wanted: string, schema: Schema): Reference {
    const text = JSON.stringify(schema)
    if (!this.#names.has(text)) {
      const taken = new Set(this.#names.values())
      let name = wanted
      for (let number = 2; taken.has(name); number++) name = wanted + number
      this.#names.set(text, name)
    }
    return refer('schemas', this.#names.get(text) ?? wanted)
  }
}

/** A recursive schema refers to itself as `#`, which here is the whole document. */
function parseAt(name: string, text: string): Schema {
  return JSON.parse(text.replaceAll('"$ref":"#', `"$ref":"${refer('schemas', name).$ref}`))
}

/** Visits the objects in lists, the outermost first. */
function replaceRecords(schema: Schema, replace: (record: Schema, field: string) => Schema, field = 'item'): void {
  if (schema.items?.properties) schema.items = replace(schema.items, field)
  for (const [name, member] of Object.entries(schema.properties ?? {})) replaceRecords(member, replace, name)
  for (const inner of [schema.items ?? [], schema.anyOf ?? []].flat()) replaceRecords(inner, replace, field)
}

function toSingular(field: string): string {
  return toPascalCase(field.replace(/ies$/, 'y').replace(/(?<=ch)es$|s$/, ''))
}
