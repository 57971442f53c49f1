import { BrokenJson, type Entry, readEntries } from '../../shared/engines/lists/json-entries.ts'
import { isComment } from '../../shared/engines/lists/list-reader.ts'
import { type Line, readLines } from '../read-lines.ts'
import { Unreadable } from '../read-text.ts'
import type { Format } from './choices.ts'
import { detectFormat } from './detect-format.ts'
import { readCsv } from './formats/csv.ts'
import { assumeHeader, findHeader, type Header } from './formats/csv-header.ts'
import { findDocumentMarking, readJson } from './formats/json.ts'
import { readList } from './formats/list.ts'
import { readReport } from './formats/report/report.ts'
import { StixLinks } from './formats/stix-links.ts'
import { readXml } from './formats/xml/xml.ts'
import { listNamedColumns } from './indicators/value-columns.ts'
import { combineMarkings, findMarking, type Marking } from './markings.ts'
import { openTwice } from './open-text.ts'
import type { Rows } from './row.ts'

const LONGEST_PAGE = 4 * 2 ** 20
const LONGEST_ENTRY_MB = 256

export interface FormatOptions {
  format?: Format
  encoding?: string
  /** The names of the columns of a table that has no header row. */
  header?: string[]
  columns: Record<string, string>
}

export interface OpenFile {
  format: Format
  rows: Rows
  /** That of the whole file. It may stand in the last line, so it is looked for before a record is sent. */
  marking?: Marking
}

/** Opens a file in the format given, or else the one that its start shows. */
export async function openRows(path: string, options: FormatOptions): Promise<OpenFile> {
  const { head, text, preview } = await openTwice(path, { encoding: options.encoding })
  const namedColumns = Object.values(options.columns).flatMap(listNamedColumns)
  const format = options.format ?? (options.header ? 'csv' : detectFormat(path, head, namedColumns))
  if (format === 'html' || format === 'xml') {
    await preview[Symbol.asyncIterator]().return?.()
    return { format, rows: format === 'html' ? readPage(text) : readXml(text) }
  }
  if (format === 'list' || format === 'report') {
    const marking = await survey(readLines(preview), ({ text }) => findMarking(text))
    return { format, marking, rows: format === 'list' ? readList(readLines(text)) : readReport(readLines(text), head) }
  }
  if (format !== 'csv' && format !== 'tsv') {
    const cut = format === 'jsonl' ? readLines : cutJson
    const links = new StixLinks()
    const marking = await survey<Entry>(cut(preview), (entry) => {
      links.note(entry.text)
      return findDocumentMarking(entry)
    })
    return { format, marking, rows: readJson(cut(text), links, namedColumns) }
  }

  const header = options.header ? assumeHeader(head, options.header) : findHeader(head, namedColumns)
  const marking = await survey(readLines(preview), (line) => (header ? findTableMarking(line, header) : undefined))
  if (header) return { format, marking, rows: readCsv(readLines(text), header) }
  await text.return(undefined)
  throw new Unreadable(
    'has no header row with a known column, such as value or email. Give --column FIELD=NAME, or --header if it has none at all. If every indicator in it is malicious, give --format report',
  )
}

/** The strictest marking that `look` finds. */
async function survey<T>(batches: AsyncIterable<T[]>, look: (item: T) => Marking): Promise<Marking> {
  let marking: Marking
  try {
    for await (const batch of batches) {
      for (const item of batch) {
        const found = look(item)
        if (found) marking = combineMarkings(marking, found)
      }
    }
  } catch (error) {
    // The pass that imports will meet the same fault, and report it.
    if (!(error instanceof Unreadable)) throw error
  }
  return marking
}

/** Of a title, a comment or a footer. A row's own marking is for that row alone. */
function findTableMarking({ line, text }: Line, header: Header): Marking {
  const isFooter = /^\W*TLP/i.test(text) && !/[.@]\w/.test(text)
  return line < header.line || isFooter || isComment(text) ? findMarking(text) : undefined
}

async function* cutJson(pieces: AsyncIterable<string>): AsyncGenerator<Entry[]> {
  try {
    yield* readEntries(pieces, { longestEntryMb: LONGEST_ENTRY_MB })
  } catch (error) {
    throw error instanceof BrokenJson ? new Unreadable(error.message) : error
  }
}

async function* readPage(pieces: AsyncIterable<string>): Rows {
  let html = ''
  for await (const piece of pieces) {
    html += piece
    if (html.length > LONGEST_PAGE) throw new Unreadable('is larger than the 4 MiB that a page may have')
  }
  yield [{ line: 1, cells: { html } }]
}
