// The one reader of staff lists: an export of an HR system or a directory, or a plain list.
import { InvalidValue } from '../../identifiers/invalid.ts'
import { holdsSubject, isBlank, type Kind, readCell } from './cell.ts'
import { chooseSources, isNameOf, isSameName, isSecretName, type Source } from './columns.ts'
import { type Row, readTable, type Table } from './table.ts'

export interface Person {
  /** From 1. */
  line: number
  /** One for each of the list's `columns`. Those that may hold a password are empty. */
  cells: string[]
  /** In normal form. */
  subjects: string[]
  /** Why the person, or one of their columns, cannot be checked. None repeats what the file says. */
  faults: string[]
}

export interface StaffList {
  columns: string[]
  delimiter: string
  /** The columns that were read, in words. It is empty for a plain list. */
  read: string[]
  people: Person[]
}

type Named = Pick<Person, 'subjects' | 'faults'>

const COMMENT = /^\s*(#|\/\/|;|!|--\s)/

/**
 * Every row is a person with a subject or a fault, except titles, comments and blank rows. `asked` are the columns to
 * read, where their names do not tell. For a file that cannot be read, it throws `InvalidValue`.
 */
export function readStaffList(text: string, kinds: Kind[], asked: string[] = []): StaffList {
  const plain = text.replace(/^\ufeff/, '').replace(/\r+\n?/g, '\n')
  const table = readTable(plain, kinds, asked)
  return table ? fromTable(table, kinds, asked) : fromLines(plain.split('\n'), kinds, asked)
}

function fromTable({ delimiter, header, rows }: Table, kinds: Kind[], asked: string[]): StaffList {
  const names = header.cells.map((name) => name.trim())
  const isTitle = ({ line, cells }: Row) =>
    line < header.line && !cells.some((cell) => cell.includes('@') || holdsSubject(cell, kinds))
  // `#finance` may well be a row's first cell.
  const isComment = ({ cells: [first = '', ...rest] }: Row) =>
    COMMENT.test(first) && rest.length < names.length - 1 && !rest.some((cell) => holdsSubject(cell, kinds))
  const isEmpty = ({ cells }: Row) => !cells.some((cell) => /[\p{L}\p{N}]/u.test(cell))
  const isHeader = ({ cells }: Row) =>
    cells[0]?.trim() === names[0] && names.every((name, at) => isSameName(name, cells[at] ?? ''))
  const body = rows.filter((row) => ![isTitle, isComment, isEmpty, isHeader].some((test) => test(row)))
  const columns = names.map((name, at) => name || `column ${at + 1}`)
  if (body.length === 0) return { columns, delimiter, read: [], people: [] }

  const isShifted = (cells: string[]) => cells.slice(names.length).some((cell) => cell.trim())
  const sound = body.map(({ cells }) => cells).filter((cells) => !isShifted(cells))
  const sources = chooseSources(columns, sound, kinds, asked)
  const isSecret = columns.map(isSecretName)
  const toPerson = ({ line, cells }: Row): Person => {
    // In a row whose cells have moved, a password may be anywhere.
    const hidesAll = isSecret.includes(true) && cells.length !== names.length
    const shown = columns.map((_, at) => (hidesAll || isSecret[at] ? '' : (cells[at] ?? '')))
    if (!isShifted(cells)) {
      const { subjects, faults } = readRow(cells, columns, sources)
      const isStray = line < header.line && subjects.length === 0
      return {
        line,
        cells: shown,
        subjects,
        faults: isStray ? ['It is above the header, and does not fit it.'] : faults,
      }
    }
    const fault = `The row has ${cells.length} cells, and the header ${names.length}. Quote a cell that holds the delimiter.`
    return { line, cells: shown, subjects: [], faults: [fault] }
  }
  const read = sources.map((source) => source.columns.map((at) => columns[at]).join(', or else '))
  return { columns, delimiter, read, people: body.map(toPerson) }
}

function readRow(cells: string[], columns: string[], sources: Source[]): Named {
  const parts = [...Map.groupBy(sources, ({ kind }) => kind)].flatMap(([kind, own]): Named[] => {
    const filled = own.flatMap((source) => source.columns.find((at) => !isBlank(cells[at] ?? '')) ?? [])
    if (filled.length > 0) return filled.map((at) => readNamed(cells[at] ?? '', [kind]))
    const names = own.flatMap((source) => source.columns.map((at) => columns[at]))
    return [{ subjects: [], faults: [`The row has no ${names.join(' or ')}.`] }]
  })
  return {
    subjects: [...new Set(parts.flatMap((part) => part.subjects))],
    faults: parts.flatMap((part) => part.faults),
  }
}

function readNamed(text: string, kinds: Kind[]): Named {
  let fault = ''
  for (const kind of kinds) {
    try {
      return { subjects: readCell(text, kind), faults: [] }
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error
      fault = kinds.length === 1 ? `The ${kind} ${error.message}.` : `It is no ${kinds.join(' or ')}.`
    }
  }
  return { subjects: [], faults: [fault] }
}

function fromLines(lines: string[], kinds: Kind[], asked: string[]): StaffList {
  const entries = lines.flatMap((text, at) => {
    const entry = toEntry(text, kinds)
    return /[\p{L}\p{N}]/u.test(entry) ? { line: at + 1, entry, ...readNamed(entry, kinds) } : []
  })
  const isName = (entry: string) =>
    !entry.includes('.') && (kinds.some((kind) => isNameOf(kind, entry)) || asked.some((one) => isSameName(one, entry)))
  // A list that was sorted has its heading anywhere, and then only a bare name is one.
  const start = entries.findIndex(({ subjects }) => subjects.length > 0)
  const heading =
    entries.slice(0, start).findLast(({ entry }) => isName(entry)) ??
    entries.find(({ entry }) => /^e-?mail( address)?$/i.test(entry))
  const lacking = asked.find((name) => !heading || !isSameName(name, heading.entry))
  if (lacking) throw new InvalidValue(`has no column ${lacking}`)
  const titlesEnd = Math.min(heading?.line ?? 0, entries[start]?.line ?? 0)
  const people = entries
    .filter(({ line, entry }) => entry !== heading?.entry && (line > titlesEnd || entry.includes('@')))
    .flatMap(({ line, entry, subjects, faults }): Person[] => {
      const advice = /[,;|\t]/.test(entry) ? ' A table needs a header row.' : ''
      if (faults.length > 0) return [{ line, cells: [''], subjects, faults: [faults.join(' ') + advice] }]
      return subjects.map((subject) => ({ line, cells: [subject], subjects: [subject], faults }))
    })
  return { columns: [heading?.entry ?? kinds.join(' or ')], delimiter: ',', read: [], people }
}

/** A line without its bullet and its comment. What follows a semicolon is a comment only if it names nobody. */
function toEntry(text: string, kinds: Kind[]): string {
  const [first = '', ...rest] = text.split(/[,;\t]/)
  const isRow = /^#\w/.test(first) && !first.includes('@') && rest.some((cell) => holdsSubject(cell, kinds))
  if ((COMMENT.test(text) && !isRow) || /^"?sep=/i.test(text)) return ''
  const [entry = '', ...notes] = text.split(/\s(?:#|\/\/)/, 1)[0]?.split(/\s;/) ?? []
  return [entry, ...notes.filter((note) => note.includes('@') || holdsSubject(note, kinds))]
    .join(';')
    .trim()
    .replace(/^([-*•]|\d{1,5}[.)])\s+(?=\S*[a-z+])|(?<![,;])[,;]+$/gi, '')
}
