import { isComment } from '../../../shared/engines/lists/list-reader.ts'
import { parseIndicator } from '../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../shared/identifiers/invalid.ts'
import { cleanCell } from '../cells.ts'
import { isKnownColumn, LONGEST_NAME, toKey } from '../columns.ts'
import { splitCells } from './csv-cells.ts'

export interface Header {
  /** From 1, or 0 where the file has none. What stands above it is a title or a comment. */
  line: number
  delimiter: string
  names: string[]
}

const DELIMITERS = [',', ';', '\t', '|']
const MOST_TITLE_LINES = 100

/** A title may hold a date or an address, but more such lines than this are data. */
const MOST_DATED_TITLES = 4

/** The line above the data that names the most known columns. It may be a comment, as in the exports of abuse.ch. */
export function findHeader(head: string, namedColumns: string[]): Header | null {
  const lines = head.split('\n', MOST_TITLE_LINES)
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1]
  const named = new Set(namedColumns.map(toKey))
  const isKnown = (name: string) => isKnownColumn(name) || named.has(toKey(name))
  let best: Header | null = null
  let bestScore = 0
  let dataLines = 0
  let isList = false
  for (const [index, text] of lines.entries()) {
    // Under a bare value, a column's name is a line of a list, which must not lose its start.
    isList ||= isBareValue(text.trim())
    const readings = (declared ? [declared] : DELIMITERS).map((delimiter) => ({
      delimiter,
      names: readNames(text, delimiter),
    }))
    // A row of data can hold a column's name as well, such as the type `domain`.
    if (readings.some(({ names }) => names.some((name) => isValue(name) && !isKnown(name)))) {
      if (!isComment(text) && ((best && best.names.length > 1) || ++dataLines > MOST_DATED_TITLES)) break
      continue
    }
    for (const { delimiter, names } of readings) {
      const known = names.filter(isKnown).length
      const isUnlikely = isComment(text)
        ? known < 2 || dataLines > 0
        : names.length === 1 && (isList || (dataLines > 0 && best !== null))
      const score: number = known && !isUnlikely ? known + names.length / 1000 : 0
      // With one column, a comma belongs to the value.
      if (score > bestScore)
        [best, bestScore] = [{ line: index + 1, delimiter: names.length > 1 ? delimiter : '\0', names }, score]
    }
  }
  return best
}

/** For a table without a header. The delimiter is the one that gives most rows as many cells as there are names. */
export function assumeHeader(head: string, names: string[]): Header {
  const lines = head.split('\n', MOST_TITLE_LINES)
  const countFits = (delimiter: string) =>
    lines.filter((text) => splitCells(text, delimiter).cells.length === names.length).length
  const delimiter = [...DELIMITERS, ':'].reduce((best, one) => (countFits(one) > countFits(best) ? one : best))
  return { line: 0, delimiter, names }
}

/** A file's name in a title looks like a domain. */
function isBareValue(text: string): boolean {
  return !/[\s,;|]|\.(csv|tsv|txt|xlsx?)$/i.test(text) && attempt((one) => parseIndicator(one), text) !== null
}

function readNames(text: string, delimiter: string): string[] {
  const { cells } = splitCells(text.replace(/^\s*(#+|\/\/)/, ''), delimiter)
  return cells.map((name) => String(cleanCell(name) ?? ''))
}

function isValue(cell: string): boolean {
  return /^\S*(@\S+\.|:\/\/|\[\.\])\S*$|^\d{1,3}(\.\d{1,3}){3}\b|^[0-9a-f]{32,}$|^\d{4}-\d\d-\d\d|^[\w-]+\.(com|net|org|example)$/i.test(
    cell.slice(0, LONGEST_NAME),
  )
}
