import { Readable } from 'node:stream'
import type { Field } from '../../client/fields.ts'
import { toEntry } from '../../shared/engines/lists/list-reader.ts'
import { isSameName } from '../../shared/engines/staff/columns.ts'
import { cleanCell } from '../import/cells.ts'
import { getKeys, toKey } from '../import/columns.ts'
import { readCsv } from '../import/formats/csv.ts'
import { splitCells } from '../import/formats/csv-cells.ts'
import { findHeader, type Header } from '../import/formats/csv-header.ts'
import { readLines } from '../read-lines.ts'
import { type ListFlags, readListFile, readStaff } from '../read-list.ts'
import { Unreadable } from '../read-text.ts'
import { expandProse, isIndicator, readReport } from './report.ts'
/** Something to check. What may not be a valid value is named by its `place`, since it could be a secret. */
export type Value = { place: string } & ({ text: string } | { fault: string })

/** The importer's field whose column names also fit an identifier. Any other goes by those of an indicator. */
const IMPORT_FIELDS: Record<string, string> = { email: 'email', domain: 'domain', phone: 'phones', cve: 'cve_id' }

/** With a smaller share of indicators among its lines, a file is a report. */
const LIST_SHARE = 0.8

/** The values of a plain list or of a table's column. With `mayBeReport`, also those in any other text. */
export async function readValues(
  path: string,
  fields: Field[],
  flags: ListFlags = {},
  mayBeReport = false,
): Promise<Value[]> {
  const [kind, ...others] = new Set(fields.flatMap(({ identifier }) => identifier ?? []))
  if ((kind === 'email' || kind === 'phone') && others.length === 0) {
    const { people } = await readStaff(path, [kind], flags)
    return people.flatMap(({ line, subjects, faults }) =>
      [...subjects.map((text) => ({ text })), ...faults.map((fault) => ({ fault }))].map((one) => ({
        place: `line ${line}`,
        ...one,
      })),
    )
  }
  const [column, ...more] = flags.column ?? []
  return readListFile(path, flags, async (text) => {
    if (more.length > 0) throw new Unreadable('is read by one --column for this check')
    const values = await (mayBeReport && !column ? readListOrReport(text, fields) : readList(text, fields, column))
    if (values.length === 0) throw new Unreadable('holds no values')
    return values
  })
}

async function readListOrReport(text: string, fields: Field[]): Promise<Value[]> {
  const listed = await readList(text, fields).catch((error) => {
    if (error instanceof Unreadable) return []
    throw error
  })
  const isList = listed.filter(isIndicator).length > LIST_SHARE * listed.length
  const toPlace = (line: number) => `line ${line}`
  if (!isList) return readReport(text, toPlace)
  // A report may end in a long list under a heading.
  const lines = text.split('\n')
  const start = lines.findIndex((_, at) => toPlace(at + 1) === listed[0]?.place)
  return [...readReport(lines.slice(0, start).map(toEntry).join('\n'), toPlace), ...expandProse(listed)]
}

async function readList(text: string, fields: Field[], column?: string): Promise<Value[]> {
  const wanted = column ? [toKey(column)] : fields.flatMap(listColumnKeys)
  const header = findHeader(text, wanted)
  // A package or a product may well be called `cookie` or `manifest`.
  const mayBeTitled = fields.some(({ identifier }) => identifier)
  const isHeading = ({ names: [name = ''], line }: Header) =>
    wanted.includes(toKey(name)) && (line === 1 || mayBeTitled)
  const isHeaded = header && (header.names.length > 1 || isHeading(header))
  if (column && !isHeaded) throw new Unreadable(`has no column ${column}`)
  if (!isHeaded) return text.split('\n').flatMap(readEntries)
  return Array.fromAsync(readColumn(text, header, chooseColumn(header, wanted, column)))
}

function listColumnKeys({ name, identifier }: Field): string[] {
  return [toKey(name), ...(identifier ? [identifier, ...getKeys(IMPORT_FIELDS[identifier] ?? 'value')] : [])]
}

function readEntries(line: string, at: number): Value[] {
  const place = `line ${at + 1}`
  const entry = toEntry(line)
  // What follows a semicolon is a comment, unless it is a value too.
  const further = line
    .split(/\s;/)
    .slice(1)
    .map((note) => ({ place, text: note.trim() }))
  return entry ? [{ place, text: entry }, ...further.filter(isIndicator)] : []
}

function chooseColumn({ names }: Header, wanted: string[], column: string | undefined): string {
  const exact = names.filter((name) => column && isSameName(name, column))
  const alike = wanted.map((key) => names.filter((name) => toKey(name) === key))
  const [name, ...others] = [exact, ...alike].find((fitting) => fitting.length > 0) ?? []
  if (name && others.length === 0) return name
  throw new Unreadable(`has the columns ${names.join(', ')}. Name one of them with --column`)
}

async function* readColumn(text: string, header: Header, name: string): AsyncGenerator<Value> {
  const lines = text.split('\n')
  for await (const rows of readCsv(readLines(Readable.from([text])), header)) {
    for (const row of rows) {
      const place = `line ${row.line}`
      if ('skipped' in row) {
        // A row above the header, or one that starts with #, may be a row all the same.
        const { cells } = splitCells(lines[row.line - 1] ?? '', header.delimiter)
        const value = { place, text: cells[header.names.indexOf(name)]?.trim() ?? '' }
        if (isIndicator(value)) yield value
        continue
      }
      const cell = 'cells' in row ? cleanCell(row.cells[name]) : undefined
      if (typeof cell === 'string') yield { place, text: cell }
      else yield { place, fault: 'fault' in row ? row.fault : `The row has no ${name}.` }
    }
  }
}
