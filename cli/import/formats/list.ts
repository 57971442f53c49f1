import { isComment, type Line } from '../../read-lines.ts'
import { isKnownColumn } from '../columns.ts'
import type { Row, Rows } from '../row.ts'

const SINKHOLE = /^(0\.0\.0\.0|127\.0\.0\.1|255\.255\.255\.255|::1?|f[ef]0\d::\d|fe80::1%\w+)\s+(?=[^\s#])/
const OWN_NAMES = /^(localhost(\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$/

/** A line without its comment, quotes and closing comma. It is empty where nothing else is left. */
export function toEntry(text: string): string {
  if (isComment(text)) return ''
  return text
    .replace(/\s(#|;|\/\/).*|[\u200b\ufeff]/g, '')
    .trim()
    .replace(/^"(.*)"[,;]?$|(?<![,;])[,;]+$/, '$1')
}

/** One value a line, with comments, and the lines of a hosts file. */
export async function* readList(batches: AsyncIterable<Line[]>): Rows {
  let isFirst = true
  for await (const lines of batches) {
    yield lines.flatMap(({ line, text }): Row[] => {
      const entry = toEntry(text)
      if (!entry) return []
      const isHeading = isFirst && isKnownColumn(entry)
      isFirst = false
      if (isHeading) return []
      const names = SINKHOLE.test(entry) ? entry.split(/\s+/).slice(1) : null
      const values = names?.filter((name) => !OWN_NAMES.test(name)) ?? [entry]
      // A URL's parser would take the further columns of a table for part of its path.
      if (!names && /\t|\/[^\s/]*\s/.test(entry))
        return [{ line, fault: 'The line holds more than one value. A table needs a header row.' }]
      return values.map((value) => ({ line, cells: { value } }))
    })
  }
}
