import { InvalidValue } from '../../identifiers/invalid.ts'
import { type DiffPlace, DiffReader } from './diff/reader.ts'
import { stripColours } from './diff/row.ts'
import type { PlacedMatch } from './passage.ts'

export interface DiffScan {
  matches: (PlacedMatch & DiffPlace)[]
  addedBytes: number
  /** The binary files that it adds or changes. */
  unscanned: (string | null)[]
  /** Binary files are most of its files, or most of its length. */
  isMostlyUnread: boolean
}

/** Whether a text has the headers of a diff, as opposed to lines that happen to start with a sign. */
export function hasDiffHeaders(text: string): boolean {
  return /^\uFEFF?(?:diff --(?:git|cc|combined) .*\r?\n|--- .*\r?\n\+\+\+ .*\r?\n@@)/m.test(stripColours(text))
}

/** Refuses plain text, in which no line is added. */
export function requireDiff(text: string): string {
  if (text.includes('\r@@') && !text.includes('\n@@')) throw new InvalidValue('must have LF or CRLF line ends, not CR')
  if (!/\S/.test(text) || /^\uFEFF?(?:\+|--- |@@+ -|diff |Binary files )/m.test(stripColours(text))) return text
  throw new InvalidValue('is not a unified diff: send plain text as content')
}

/** Scans a diff that is held whole. */
export function scanDiff(diff: string): DiffScan {
  const matches: DiffScan['matches'] = []
  const unscanned: DiffScan['unscanned'] = []
  const reader = new DiffReader({
    onMatch: (match, place) => matches.push({ ...match, ...place }),
    onBinary: ({ file }) => unscanned.push(file),
    isFragment: !hasDiffHeaders(diff),
  })
  reader.write(diff)
  reader.end()
  const { textFiles, addedBytes, binaryBytes } = reader.totals
  const isMostlyUnread = unscanned.length > textFiles || 2 * binaryBytes > diff.length
  return { matches, addedBytes, unscanned, isMostlyUnread }
}
