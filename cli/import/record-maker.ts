import type * as z from 'zod'
import { type RecordKind, recordSchemas } from '../../shared/corpus/records.ts'
import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { validate } from '../../shared/identifiers/validate.ts'
import { toIso } from '../../shared/platform/time.ts'
import { cleanCell, isTimeField, respellCell } from './cells.ts'
import { getFields, getKeys, getSecretKeys, toKey } from './columns.ts'
import { AmbiguousDate, type DateOrder } from './dates.ts'
import { completers, type RowReader } from './redact.ts'
import type { Report } from './report.ts'
import type { Cells, Listing } from './row.ts'

export interface MappingOptions {
  dateOrder?: DateOrder
  /** The column of a field, where its name does not tell. */
  columns: Record<string, string>
  /** The value of a field in the rows that have none. */
  defaults: Record<string, string>
}

export type Made = { record: Cells } | { fault: string } | { skipped: string }

export interface Maker {
  make(row: { cells: Cells } | Listing): Made[]
  /** Of the rows so far. */
  describe(): Pick<Report, 'columns' | 'ambiguous_dates'> & Partial<Report>
}

/** JSON whose keys are data would otherwise make the list of columns grow without end. */
const MOST_COLUMNS = 1000

/** Makes records of one kind from rows. A record holds the schema's fields, as the schema has cleaned them, and no more. */
export class RecordMaker implements Maker {
  #ambiguousDates = 0
  readonly #kind: RecordKind
  readonly #options: MappingOptions
  readonly #fields: [field: string, keys: string[]][]
  readonly #keyOf = new Map<string, string>()
  readonly #uses = new Map<string, string>()

  constructor(kind: RecordKind, options: MappingOptions) {
    this.#kind = kind
    this.#options = options
    this.#fields = Object.keys(getFields(kind)).map((field) => {
      const column = options.columns[field]
      return [field, column ? [toKey(column)] : getKeys(field)]
    })
  }

  make(row: { cells: Cells } | Listing): Made[] {
    return [this.makeOne('cells' in row ? row.cells : row.listing)]
  }

  /** `settled` holds the fields that are not looked for in the cells. */
  makeOne(cells: Cells, settled: Cells = {}): Made {
    const row = this.#open(cells)
    const given: Cells = {}
    let subject = ''
    try {
      for (const [field, keys] of this.#fields) {
        subject = `${field} `
        const found = field in settled ? cleanCell(settled[field]) : row.read(keys, field)
        const value = found ?? this.#options.defaults[field]
        if (value !== undefined) given[field] = respellCell(field, value, this.#options.dateOrder)
      }
      subject = ''
      completers[this.#kind]?.(given, row)
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error
      if (error instanceof AmbiguousDate) this.#ambiguousDates++
      return { fault: `${subject}${error.message}.` }
    }
    const result = validate(recordSchemas[this.#kind] as z.ZodType<Cells>, given, 'The record')
    if (result.ok) return { record: this.#pick(result.value, given) }
    const [field, keys] = this.#fields.find(([name]) => name === result.missing) ?? []
    if (!keys || row.has(keys) || (field && field in settled)) return { fault: result.reason }
    if (field === 'pan_hash' && row.has(getSecretKeys('pan'))) return { fault: 'The card number is missing.' }
    return { fault: `${result.reason} Give --column ${field}=NAME or --set ${field}=VALUE.` }
  }

  /** What became of each column so far: a field, a summary of a secret, or null where it was dropped. */
  describe(): ReturnType<Maker['describe']> {
    const columns = Object.fromEntries([...this.#keyOf].map(([name, key]) => [name, this.#uses.get(key) ?? null]))
    return { columns, ambiguous_dates: this.#ambiguousDates }
  }

  #pick(parsed: Cells, given: Cells): Cells {
    const record: Cells = {}
    for (const [field] of this.#fields) {
      const value = field in parsed ? parsed[field] : given[field]
      if (value !== undefined) record[field] = isTimeField(field) ? toIso(value as number) : value
    }
    return record
  }

  #open(cells: Cells): RowReader {
    const byKey = new Map<string, unknown>()
    for (const name in cells) {
      let key = this.#keyOf.get(name)
      if (key === undefined) {
        key = toKey(name)
        if (this.#keyOf.size < MOST_COLUMNS) this.#keyOf.set(name, key)
      }
      byKey.set(key, byKey.get(key) ?? cleanCell(cells[name]))
    }
    return {
      has: (keys) => keys.some((key) => byKey.has(key)),
      read: (keys, use) => {
        for (const key of keys) {
          if (!byKey.has(key)) continue
          if (use) this.#uses.set(key, use)
          const value = byKey.get(key)
          if (value !== undefined) return value
        }
        return undefined
      },
    }
  }
}
