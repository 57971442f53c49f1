import { parseIndicator } from '../../shared/identifiers/indicator.ts'
import { attempt } from '../../shared/identifiers/invalid.ts'
import { chunk } from '../../shared/platform/chunk.ts'
import { readText, Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'
import type { Field } from './fields.ts'

type Input = Record<string, unknown>

/** One call, or a value that is refused without one. */
export type Job = { label: string } & ({ input: Input } | { fault: string })

/** These may hold a secret, and are not printed back. */
const UNECHOED = ['content', 'diff', 'html', 'manifest']

/** Takes the `FIELD=VALUE` words apart from the plain values. */
export async function readWords(words: string[], fields: Field[]): Promise<{ given: Input; values: string[] }> {
  const given: Input = {}
  const values: string[] = []
  for (const word of words) {
    const [, name, text = ''] = /^([a-z_]+)=(.*)$/s.exec(word) ?? []
    const field = fields.find((one) => one.name === name)
    if (field) given[field.name] = await readField(field, text, given[field.name])
    else if (!name || /^[^:/]+@/.test(text)) values.push(word)
    else throw new UsageError(`There is no field ${name}. There are: ${fields.map((one) => one.name).join(', ')}.`)
  }
  return { given, values }
}

async function readField(field: Field, word: string, earlier: unknown): Promise<unknown> {
  // A scoped npm package starts with @ too.
  const text = word.startsWith('@') && !field.name.startsWith('package') ? await readWhole(word.slice(1)) : word
  if (field.isList && !/^\s*\[\s*["{\]]/.test(text) && field.type === 'string') {
    const items = text.split(field.identifier === 'url' ? '\n' : /[,\n]/).filter((item) => item.trim())
    return [...((earlier as unknown[]) ?? []), ...items.map((item) => toItem(field, item.trim()))]
  }
  if (!field.isList && (field.type ?? 'string') === 'string') return text
  try {
    return JSON.parse(text)
  } catch {
    throw new UsageError(`${field.name} must be JSON: ${field.isList ? 'a list' : `of the type ${field.type}`}.`)
  }
}

export async function readWhole(path: string): Promise<string> {
  try {
    return (await Array.fromAsync(readText(path))).join('')
  } catch (error) {
    throw error instanceof Unreadable ? new UsageError(`${path} ${error.message}.`) : error
  }
}

/** One call for each value. Where the check takes a list, values share a call, which costs less. */
export function planJobs(fields: Field[], given: Input, values: string[]): Job[] {
  if (values.length === 0) return [{ label: '', input: given }]
  const open = fields.filter(({ name, type, choices }) => type === 'string' && !choices && !(name in given))
  const identified = open.filter(({ identifier }) => identifier)
  const leading = identified.length > 0 ? identified : open.slice(0, 1)
  if (leading.length === 0) throw new UsageError('Every field that takes a value has been given as FIELD=VALUE.')

  if (leading.every(({ isList }) => isList)) {
    const size = Math.min(...leading.map(({ maxItems }) => maxItems ?? values.length))
    const lists = open.filter(({ isList }) => isList)
    return chunk(values, size).map((some, index) => toJob(lists, given, some, index * size))
  }
  const required = open.filter(({ isRequired }) => isRequired)
  if (required.length > 1 && required.length === values.length) return [toJob(required, given, values, 0)]
  return values.map((value, index) => toJob(open, given, [value], index))
}

function toJob(fields: Field[], given: Input, values: string[], offset: number): Job {
  const input = { ...given }
  const position = `value ${offset + 1}`
  let label = values.length > 3 ? `values ${offset + 1} to ${offset + values.length}` : values.join(', ')
  for (const value of values) {
    const field = chooseField(fields, value)
    // What fits no field may be a card number, which must not leave this machine.
    if (!field)
      return { label: position, fault: `It fits none of the fields ${fields.map(({ name }) => name).join(', ')}.` }
    if (UNECHOED.includes(field.name)) label = position
    input[field.name] = field.isList ? [...((input[field.name] as unknown[]) ?? []), toItem(field, value)] : value
  }
  return { label, input }
}

function toItem({ member }: Field, value: string): unknown {
  return member ? { [member]: value } : value
}

function chooseField(all: Field[], value: string): Field | undefined {
  const fields = all.filter(({ pattern, identifier }) => identifier || !pattern || new RegExp(pattern).test(value))
  const kind = /^cve-/i.test(value) ? 'cve' : attempt((text) => parseIndicator(text).type, value)
  const taking = (identifier: unknown) => fields.find((field) => field.identifier && field.identifier === identifier)
  return (
    fields.find(({ isRequired, identifier }) => isRequired && identifier === kind) ??
    taking(kind) ??
    fields.find(({ isRequired }) => isRequired) ??
    (kind === 'domain' ? taking('url') : undefined) ??
    (kind === 'url' ? taking('domain') : undefined) ??
    fields.find(({ identifier }) => !identifier) ??
    fields[0]
  )
}
