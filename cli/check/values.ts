import type { Field } from '../../client/fields.ts'
import { cleanCell } from '../import/cells.ts'
import { getKeys, toKey } from '../import/columns.ts'
import { readCsv } from '../import/formats/csv.ts'
import { findHeader, type Header } from '../import/formats/csv-header.ts'
import { toEntry } from '../import/formats/list.ts'
import { openText } from '../import/read-rows.ts'
import { type Line, readLines } from '../read-lines.ts'
import { Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'

/** Something to check. What may not be a valid value is named by its `place`, since it could be a secret. */
export type Value = { place: string } & ({ text: string } | { fault: string })

/** The importer's field whose column names also fit an identifier. Any other goes by those of an indicator. */
const IMPORT_FIELDS: Record<string, string> = { email: 'email', domain: 'domain', phone: 'phones', cve: 'cve_id' }

/** The values of a plain list, or of one column of a table. */
export async function readValues(path: string, fields: Field[], column?: string, encoding?: string): Promise<Value[]> {
  try {
    const { head, text } = await openText(path, { encoding })
    if (/^\s*(\{|\[\s*["{])/.test(head))
      throw new Unreadable('is JSON, and --file takes a list or a table. To send it whole, write FIELD=@PATH')
    const wanted = column ? [toKey(column)] : fields.flatMap(listColumnKeys)
    const header = findHeader(head, wanted)
    // A package or a product may well be called `cookie` or `manifest`.
    const mayBeTitled = fields.some(({ identifier }) => identifier)
    const isHeading = ({ names: [name = ''], line }: Header) =>
      wanted.includes(toKey(name)) && (line === 1 || mayBeTitled)
    const isHeaded = header && (header.names.length > 1 || isHeading(header))
    if (column && !isHeaded) throw new Unreadable(`has no column ${column}`)
    const lines = readLines(text)
    const values = await Array.fromAsync(isHeaded ? readColumn(lines, header, wanted) : readEntries(lines))
    if (values.length === 0) throw new Unreadable('holds no values')
    return values
  } catch (error) {
    throw error instanceof Unreadable ? new UsageError(`${path} ${error.message}.`) : error
  }
}

function listColumnKeys({ name, identifier }: Field): string[] {
  return [toKey(name), ...(identifier ? [identifier, ...getKeys(IMPORT_FIELDS[identifier] ?? 'value')] : [])]
}

async function* readEntries(batches: AsyncIterable<Line[]>): AsyncGenerator<Value> {
  for await (const lines of batches) {
    for (const { line, text } of lines) {
      const entry = toEntry(text)
      if (entry) yield { place: `line ${line}`, text: entry }
    }
  }
}

async function* readColumn(batches: AsyncIterable<Line[]>, header: Header, wanted: string[]): AsyncGenerator<Value> {
  const name = wanted.flatMap((key) => header.names.filter((one) => toKey(one) === key))[0]
  if (!name) throw new Unreadable(`has the columns ${header.names.join(', ')}. Name one of them with --column`)
  for await (const rows of readCsv(batches, header)) {
    for (const row of rows) {
      if ('skipped' in row) continue
      const place = `line ${row.line}`
      const text = 'cells' in row ? cleanCell(row.cells[name]) : undefined
      if (typeof text === 'string') yield { place, text }
      else yield { place, fault: 'fault' in row ? row.fault : `The row has no ${name}.` }
    }
  }
}
