import { isComment, readLines, unifyBreaks } from '../read-lines.ts'
import { peek, readText, Unreadable } from '../read-text.ts'
import { readCsv } from './formats/csv.ts'
import { findHeader } from './formats/csv-header.ts'
import { parseJson, readJson } from './formats/json.ts'
import { readEntries } from './formats/json-entries.ts'
import { readList } from './formats/list.ts'
import type { Rows } from './row.ts'

export const FORMATS = ['csv', 'tsv', 'jsonl', 'json', 'list', 'stix', 'misp', 'html'] as const
export type Format = (typeof FORMATS)[number]

const HEAD_CHARACTERS = 64 * 1024
const LONGEST_PAGE = 4 * 2 ** 20

/** Opens a file in the format given, or else the one that its start shows. */
export async function openRows(
  path: string,
  given: Format | undefined,
  namedColumns: string[],
): Promise<{ format: Format; rows: Rows }> {
  const [pieces, text] = await peek(unifyBreaks(readText(path)), HEAD_CHARACTERS)
  const head = pieces.join('')
  const format = given ?? detectFormat(path, head, namedColumns)
  if (format === 'html') return { format, rows: readPage(text) }
  if (format === 'list') return { format, rows: readList(readLines(text)) }
  if (format === 'jsonl') return { format, rows: readJson(readLines(text)) }
  if (format !== 'csv' && format !== 'tsv') return { format, rows: readJson(readEntries(text)) }

  const header = findHeader(head, namedColumns)
  if (header) return { format, rows: readCsv(readLines(text), header) }
  await text.return(undefined)
  throw new Unreadable(
    'has no header row with a known column, such as value or email. Add one, or give --column FIELD=NAME',
  )
}

function detectFormat(path: string, head: string, namedColumns: string[]): Format {
  const lines = head.split('\n', 200).filter((line) => line.trim() && !isComment(line))
  const [first = '', ...later] = lines.map((line) => line.trim())
  if (/\.html?(\.gz)?$/i.test(path) || /^<(!doctype html|html)/i.test(first)) return 'html'
  if (/^<[?a-z]/i.test(first) && !first.includes('@'))
    throw new Unreadable('is XML, which is not read. Export it as JSON or CSV')
  if (/^\[\s*($|[{"[\]/])/.test(first)) return 'json'
  const isWholeObject = (line: string) => line.startsWith('{') && line.endsWith('}') && parseJson(line) !== undefined
  if (later.length > 0 && isWholeObject(first)) return 'jsonl'
  // The first line may be the broken one.
  if (first !== '{' && !/[[{,]$/.test(first) && later.slice(0, 3).some(isWholeObject)) return 'jsonl'
  if (first.startsWith('{')) return /\.(jsonl|ndjson)(\.gz)?$/i.test(path) && first !== '{' ? 'jsonl' : 'json'
  if (findHeader(head, namedColumns)) return 'csv'
  // The columns of a table without a header cannot be told apart, and one of them may be a secret.
  const isRow = (line: string) =>
    /\S[,;\t|]\s*[^\s,;|]/.test(line.replace(/\s[#;].*|^(0\.0\.0\.0|127\.0\.0\.1|::1)\s+|\?.*/g, ''))
  return lines.filter(isRow).length > lines.length / 2 ? 'csv' : 'list'
}

async function* readPage(pieces: AsyncIterable<string>): Rows {
  let html = ''
  for await (const piece of pieces) {
    html += piece
    if (html.length > LONGEST_PAGE) throw new Unreadable('is larger than the 4 MiB that a page may have')
  }
  yield [{ line: 1, cells: { html } }]
}
