import { stat } from 'node:fs/promises'
import { isComment, readLines, unifyBreaks } from '../read-lines.ts'
import { peek, readText, type TextOptions, Unreadable } from '../read-text.ts'
import type { Format } from './choices.ts'
import { readCsv } from './formats/csv.ts'
import { assumeHeader, findHeader } from './formats/csv-header.ts'
import { readJson } from './formats/json.ts'
import { readEntries } from './formats/json-entries.ts'
import { readList } from './formats/list.ts'
import { parseJson } from './formats/parse-json.ts'
import { readStixNames } from './formats/stix-names.ts'
import type { Rows } from './row.ts'

const STIX = /"id"\s*:\s*"[a-z-]+--[0-9a-f]{8}-/

const HEAD_CHARACTERS = 64 * 1024
const LONGEST_PAGE = 4 * 2 ** 20

export interface FormatOptions {
  format?: Format
  encoding?: string
  /** The names of the columns of a table that has no header row. */
  header?: string[]
  columns: Record<string, string>
}

/** A file's text with LF breaks, and its start by itself. */
export async function openText(
  path: string,
  options: TextOptions,
): Promise<{ head: string; text: AsyncGenerator<string> }> {
  const [pieces, text] = await peek(dropFence(unifyBreaks(readText(path, options))), HEAD_CHARACTERS)
  return { head: pieces.join(''), text }
}

/** What was copied from a Markdown page keeps the fence around it. */
async function* dropFence(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let isFenced: boolean | undefined
  for await (const piece of pieces) {
    if (piece) isFenced ??= piece.startsWith('```')
    yield isFenced ? piece.replace(/^```\w*$/gm, '') : piece
  }
}

/** Opens a file in the format given, or else the one that its start shows. */
export async function openRows(path: string, options: FormatOptions): Promise<{ format: Format; rows: Rows }> {
  const { head, text } = await openText(path, { encoding: options.encoding })
  const namedColumns = Object.values(options.columns)
  const format = options.format ?? (options.header ? 'csv' : detectFormat(path, head, namedColumns))
  if (format === 'html') return { format, rows: readPage(text) }
  if (format === 'list') return { format, rows: readList(readLines(text)) }
  if (format !== 'csv' && format !== 'tsv') {
    const cut = format === 'jsonl' ? readLines : readEntries
    // A pipe cannot be read twice.
    const hasNames = STIX.test(head) && path !== '-' && (await stat(path)).isFile()
    const names = hasNames
      ? await readStixNames(cut((await openText(path, { encoding: options.encoding, isQuiet: true })).text))
      : new Map()
    return { format, rows: readJson(cut(text), names) }
  }

  const header = options.header ? assumeHeader(head, options.header) : findHeader(head, namedColumns)
  if (header) return { format, rows: readCsv(readLines(text), header) }
  await text.return(undefined)
  throw new Unreadable(
    'has no header row with a known column, such as value or email. Give --column FIELD=NAME, or --header if it has none at all',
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
