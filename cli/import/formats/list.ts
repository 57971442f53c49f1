import type { ListEntry } from '../../../shared/engines/lists/entry.ts'
import { createListReader, toEntry } from '../../../shared/engines/lists/list-reader.ts'
import type { Line } from '../../read-lines.ts'
import { isKnownColumn } from '../columns.ts'
import type { Row, Rows } from '../row.ts'

/** One value or blocker's rule a line, with comments, and perhaps a column's name above them. */
export async function* readList(batches: AsyncIterable<Line[]>): Rows {
  const readLine = createListReader()
  let isFirst = true
  for await (const lines of batches) {
    yield lines.flatMap(({ line, text }) => {
      const entry = isFirst ? toEntry(text) : ''
      isFirst &&= !entry
      return entry && isKnownColumn(entry) ? [] : readLine(text).map((one) => toRow(one, line))
    })
  }
}

export function toRow(entry: ListEntry, line: number): Row {
  return 'value' in entry ? { line, listing: { ...entry } } : { line, ...entry }
}
