// Cuts a staff list into rows, and finds its header.
import { parse } from 'csv-parse/browser/esm/sync'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { holdsSubject, type Kind } from './cell.ts'
import { isNameOf, isSameName } from './columns.ts'

export interface Row {
  /** The line on which it starts, from 1. */
  line: number
  cells: string[]
}

export interface Table {
  delimiter: string
  header: Row
  /** Also those above the header. */
  rows: Row[]
}

const DELIMITERS = [',', ';', '\t', '|']
const HEAD_CHARACTERS = 200_000

const countFilled = ({ cells }: Row) => cells.filter((cell) => cell.trim()).length

/** Null for a plain list, which may have a heading. `text` has LF breaks. */
export function readTable(text: string, kinds: Kind[], asked: string[]): Table | null {
  const head = text.slice(0, HEAD_CHARACTERS)
  const namesNobody = ![/[\s,;|"]/, /[\n\t,;|"]/].some((gap) => head.split(gap).some((one) => holdsSubject(one, kinds)))
  const [best] = DELIMITERS.filter((delimiter) => head.includes(delimiter))
    .flatMap((delimiter) => {
      const { rows, brokenAt } = cutRows(head, delimiter)
      const header = findHeader(rows, kinds, asked, namesNobody || brokenAt !== undefined)
      return header ? { delimiter, header } : []
    })
    .sort((a, b) => countFilled(b.header) - countFilled(a.header))
  if (!best) return null
  const { delimiter, header } = best
  const { rows, brokenAt } = cutRows(text, delimiter)
  // Two stray quotes make one cell of the rows between them.
  const hidesRows = (cell: string) =>
    cell.includes('\n') &&
    cell
      .split('\n')
      .map((line) => line.split(delimiter))
      .some((cells) => cells.length > 1 && cells.some((one) => holdsSubject(one, kinds))) &&
    cell.split(delimiter).length >= header.cells.length &&
    !holdsSubject(cell, kinds)
  const line = brokenAt ?? rows.find(({ cells }) => cells.some(hidesRows))?.line
  if (line) throw new InvalidValue(`has a quote in line ${line} that is not closed there, and would hide the next rows`)
  return { delimiter, header, rows: rows.filter((row) => row.line !== header.line) }
}

function cutRows(text: string, delimiter: string): { rows: Row[]; brokenAt?: number } {
  const rows: Row[] = []
  let line = 1
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(cells: string[], { lines }) {
        rows.push({ line, cells })
        line = lines + 1
        return null
      },
    })
    return { rows }
  } catch {
    return { rows, brokenAt: line }
  }
}

/** The widest row that names a wanted column, before the data under it. Failing that, the row above the first data. */
function findHeader(rows: Row[], kinds: Kind[], asked: string[], mayLackData: boolean): Row | undefined {
  const isName = (cell: string) =>
    kinds.some((kind) => isNameOf(kind, cell)) || asked.some((name) => isSameName(name, cell))
  const isData = ({ cells }: Row) => cells.some((cell) => holdsSubject(cell, kinds))
  const mayBeHeader = (row: Row) =>
    countFilled(row) > 1 && !row.cells.some((cell) => cell.includes('@')) && !isData(row)
  const fits = (header: Row, row: Row) =>
    row.cells.some((cell, at) => isName(header.cells[at] ?? '') && holdsSubject(cell, kinds))
  const isComment = ({ cells: [first = ''] }: Row) => /^(#|\/\/) +\S/.test(first)
  let best: Row | undefined
  for (const row of rows) {
    if (row.cells.some(isName) && mayBeHeader(row) && countFilled(row) > (best ? countFilled(best) : 0)) best = row
    // Under a title or a comment that only looks like a header, the lines are not cut as it is.
    else if (best && row.cells.length > 1 && (isComment(best) ? fits(best, row) : isData(row))) return best
  }
  const isPlainHeader = (row: Row) => mayBeHeader(row) && !isComment(row)
  const first = rows.findIndex(isData)
  // Without any subject a header only serves to say which columns there are, so it must not be a row of data.
  if (first < 0 && mayLackData)
    return best ?? rows.slice(0, 1).find((row) => isPlainHeader(row) && !/\d/.test(row.cells.join()))
  const above = rows.slice(0, first).findLast((row) => countFilled(row) > 0)
  return above && isPlainHeader(above) && above.cells.length === rows[first]?.cells.length ? above : undefined
}
