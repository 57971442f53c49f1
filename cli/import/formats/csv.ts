// Rows are cut by hand because a library's parser cannot go back to the line after an unclosed quote.
import type { Line } from '../../read-lines.ts'
import { isSecretColumn, toKey } from '../columns.ts'
import type { Cells, Row, Rows } from '../row.ts'
import { splitCells } from './csv-cells.ts'
import type { Header } from './csv-header.ts'

/** How far a quoted cell may run before its quote counts as unclosed. A kit's HTML is the longest. */
const LONGEST_ROW = 4 * 2 ** 20

/** A spreadsheet's errors, such as `#DIV/0!`, are cells. */
const COMMENT = /^\s*(#|\/\/)(?!N\/A|[A-Z/0]+[!?])/

export async function* readCsv(batches: AsyncIterable<Line[]>, header: Header): Rows {
  let pending: Line[] = []
  for await (const lines of batches) {
    const { rows, rest } = cutRows(pending.concat(lines), header, false)
    pending = rest
    yield rows
  }
  yield cutRows(pending, header, true).rows
}

function cutRows(lines: Line[], header: Header, isEnd: boolean): { rows: Row[]; rest: Line[] } {
  const rows: Row[] = []
  for (let at = 0; at < lines.length; at++) {
    const { line, text } = lines[at] as Line
    if (line === header.line) continue
    if (line < header.line && COMMENT.test(text)) continue
    if (line < header.line) {
      if (/\w/.test(text) && !/^"?sep=/i.test(text)) rows.push({ line, skipped: 'line above the header' })
      continue
    }
    if (COMMENT.test(text) && !isSecretColumn(header.names[0] ?? '')) {
      if (text.includes(header.delimiter)) rows.push({ line, skipped: 'row that starts with # or //' })
      continue
    }
    let split = splitCells(text, header.delimiter)
    if (split.state === 'open') {
      const end = findRowEnd(lines, at, header)
      if (end === 'later' && !isEnd) return { rows, rest: lines.slice(at) }
      if (typeof end === 'number') {
        const whole = lines.slice(at, end + 1).map((one) => one.text)
        split = splitCells(whole.join('\n'), header.delimiter)
        at = end
      }
    }
    if (split.state !== 'whole') rows.push({ line, fault: 'A quote is not closed, or text follows the closing one.' })
    else if (split.cells.some((cell) => cell.trim())) rows.push(toRow(line, split.cells, header))
  }
  return { rows, rest: [] }
}

/** The last line of the row that `start` leaves inside a quoted cell. */
function findRowEnd(lines: Line[], start: number, { delimiter, names }: Header): number | 'later' | 'never' {
  const isFullRow = ({ text }: Line) => text.split(delimiter).length === names.length
  for (let at = start + 1, size = 0; at < lines.length; at++) {
    const { text } = lines[at] as Line
    size += text.length + 1
    if (size > LONGEST_ROW) return 'never'
    const { state } = text.includes('"') ? splitCells(`"${text}`, delimiter) : { state: 'open' }
    if (state === 'broken') return 'never'
    // Two stray quotes would otherwise swallow the rows between them.
    if (state === 'whole') return lines.slice(start, at + 1).every(isFullRow) ? 'never' : at
  }
  return 'later'
}

function toRow(line: number, values: string[], { names }: Header): Row {
  // Shifted cells could put a password where a field is expected.
  if (values.slice(names.length).some((value) => value.trim()))
    return {
      line,
      fault: `The row has ${values.length} cells, and the header ${names.length}. Quote a cell that holds the delimiter.`,
    }
  const isHeader = (value: string, at: number) => toKey(value) === toKey(names[at] ?? '')
  if (values[0]?.trim() === names[0] && values.every(isHeader)) return { line, skipped: 'repeated header' }
  const cells: Cells = {}
  for (const [at, name] of names.entries()) if (name || values[at]) cells[name || `column ${at + 1}`] ||= values[at]
  return { line, cells }
}
