import type { Field } from '../../client/fields.ts'
import { chunk } from '../../shared/platform/chunk.ts'
import { readText, Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'
import { chooseField } from './choose-field.ts'
import type { Value } from './values.ts'

type Input = Record<string, unknown>
type Placed = { place: string; text: string; field: Field }

/** A request with `size` values. */
export type Call = { input: Input; size: number }

/** One call, or a value that is refused without one. */
export type Job = { label: string } & (Call | { fault: string })

/** Fields that take a whole file. They may hold a secret, and are not printed back. */
export const DOCUMENTS: string[] = ['content', 'diff', 'html', 'manifest', 'text']

/** Takes the `FIELD=VALUE` words apart from the plain values. */
export async function readWords(
  words: string[],
  fields: Field[],
  encoding?: string,
): Promise<{ given: Input; values: Value[] }> {
  const given: Input = {}
  const values: Value[] = []
  for (const word of words) {
    const [, name, text = ''] = /^([a-z_]+)=(.*)$/s.exec(word) ?? []
    const field = fields.find((one) => one.name === name)
    if (field) given[field.name] = await readField(field, text, given[field.name], encoding)
    else if (!name || /^[^:/]+@/.test(text)) values.push({ place: `value ${values.length + 1}`, text: word })
    else throw new UsageError(`There is no field ${name}. There are: ${fields.map((one) => one.name).join(', ')}.`)
  }
  const manifest = words.find((word) => word.startsWith('manifest=@'))?.slice('manifest=@'.length)
  // The folder counts too, as in requirements/dev.txt. The rest of the path stays here.
  if (manifest) given.filename ??= manifest.split(/[\\/]/).slice(-2).join('/')
  return { given, values }
}

async function readField(field: Field, word: string, earlier: unknown, encoding?: string): Promise<unknown> {
  // A scoped npm package starts with @ too.
  const text =
    word.startsWith('@') && !field.name.startsWith('package') ? await readWhole(word.slice(1), encoding) : word
  if (field.isList && !/^\s*\[\s*["{\]]/.test(text) && field.type === 'string') {
    const items = text.split(field.identifier === 'url' ? '\n' : /[,\n]/).filter((item) => item.trim())
    return [...((earlier as unknown[]) ?? []), ...items.map((item) => toItem(field, item.trim()))]
  }
  if (earlier !== undefined) throw new UsageError(`${field.name} is given twice. Give it once.`)
  if (!field.isList && (field.type ?? 'string').includes('string')) return text
  try {
    return JSON.parse(text)
  } catch {
    throw new UsageError(`${field.name} must be JSON: ${field.isList ? 'a list' : `of the type ${field.type}`}.`)
  }
}

async function readWhole(path: string, encoding?: string): Promise<string> {
  try {
    return (await Array.fromAsync(readText(path, { encoding }))).join('')
  } catch (error) {
    throw error instanceof Unreadable ? new UsageError(`${path} ${error.message}.`) : error
  }
}

/** One call for each value. Where the check takes a list, values share a call, which costs less. */
export function planJobs(fields: Field[], given: Input, values: Value[]): Job[] {
  if (values.length === 0) return [{ label: '', input: given, size: 1 }]
  const open = fields.filter(({ name, type, choices }) => type === 'string' && !choices && !(name in given))
  const identified = open.filter(({ identifier }) => identifier)
  const leading = identified.length > 0 ? identified : open.slice(0, 1)
  if (leading.length === 0) throw new UsageError('Every field that takes a value has been given as FIELD=VALUE.')

  if (leading.every(({ isList }) => isList)) {
    const size = Math.min(...leading.map(({ maxItems }) => maxItems ?? values.length))
    const lists = open.filter(({ isList }) => isList)
    return shareCalls(lists, given, values, size)
  }
  const required = open.filter(({ isRequired }) => isRequired)
  if (required.length > 1 && required.length === values.length)
    return shareCalls(required, given, values, values.length)
  return values.flatMap((value) => shareCalls(open, given, [value], 1))
}

/** The refused values first, then calls of up to `size` of the others. */
function shareCalls(fields: Field[], given: Input, values: Value[], size: number): Job[] {
  const refused: Job[] = []
  const taken: Placed[] = []
  for (const value of values) {
    const placed = 'text' in value ? { ...value, ...chooseField(fields, value.text) } : value
    if ('fault' in placed) refused.push({ label: placed.place, fault: placed.fault })
    else taken.push(placed)
  }
  return [...refused, ...chunk(taken, size).map((some) => toJob(given, some))]
}

function toJob(given: Input, values: Placed[]): Job {
  const input = { ...given }
  for (const { field, text } of values)
    input[field.name] = field.isList ? [...((input[field.name] as unknown[]) ?? []), toItem(field, text)] : text
  const names = values.map(({ field, text, place }) => (DOCUMENTS.includes(field.name) ? place : text))
  const label = values.length > 3 ? `${values[0]?.place} to ${values.at(-1)?.place}` : names.join(', ')
  return { label, input, size: values.length }
}

function toItem({ member }: Field, value: string): unknown {
  return member ? { [member]: value } : value
}
