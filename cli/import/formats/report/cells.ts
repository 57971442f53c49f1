import { extractIndicators } from '../../../../shared/identifiers/extract/extract.ts'
import type { Found, Skipped } from '../../../../shared/identifiers/extract/result.ts'

/** A line of a report, or one cell of a row of its tables. */
export interface ReportCell {
  found: (Found & { before: string; after: string })[]
  skipped: Skipped[]
  /** Its text without the indicators. */
  words: string
}

/** So much of the text on each side of an indicator is looked at. */
const NEAR = 300

export function readCells(line: string): ReportCell[] {
  const isRow = /^\s*\||\s\|\s/.test(line)
  return (isRow ? line.replace(/^\s*\|/, '').split('|') : [line]).map(readCell)
}

function readCell(text: string): ReportCell {
  const { found, skipped } = extractIndicators(text)
  let words = ''
  let from = 0
  const offsets = found.map(({ written }) => {
    const at = text.indexOf(written, from)
    if (at < 0) return words.length
    words += text.slice(from, at)
    from = at + written.length
    return words.length
  })
  words += text.slice(from)
  const place = (one: Found, at = 0) => ({
    ...one,
    before: words.slice(Math.max(0, at - NEAR), at),
    after: words.slice(at, at + NEAR),
  })
  return { found: found.map((one, index) => place(one, offsets[index])), skipped, words }
}
