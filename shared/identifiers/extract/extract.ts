// The one extractor of indicators from text: a report, an email, a page, or cells of a spreadsheet.
import { unwrap } from '../link-wrappers.ts'
import { DEFANGED_SPELLINGS } from '../refang.ts'
import { decodeMail } from './mail.ts'
import { decodeMarkup } from './markup.ts'
import type { Extraction } from './result.ts'
import { countUpTo, rewrite, unchanged } from './rewrite.ts'
import { scan } from './scan.ts'

/**
 * Every indicator in the text, and what only looked like one. It refuses no text. Whether an indicator is harmful, or a
 * report's own reference, is for the caller to judge.
 */
export function extractIndicators(text: string): Extraction {
  const mail = decodeMail(text)
  const decoded = decodeMarkup(mail.decoded)
  const plain = DEFANGED_SPELLINGS.reduce(
    (source, [pattern, meant]) => rewrite(source, pattern, () => meant),
    unchanged(decoded.text),
  )
  const lineEnds = Array.from(text.matchAll(/\r\n?|\n/g), ({ 0: ending, index }) => index + ending.length)
  const getLine = (offset: number) => countUpTo(lineEnds, offset) + 1
  const getWritten = (start: number, end: number) => decoded.text.slice(plain.toSource(start), plain.toSource(end))
  const isDefanged = (start: number, end: number) =>
    getWritten(start, end).replace(/\p{Cf}/gu, '') !== plain.text.slice(start, end)

  const { found, skipped }: Extraction = {
    found: [],
    skipped: mail.leftOut.map(({ offset, written, reason }) => ({ written, line: getLine(offset), reason })),
  }
  for (const { start, end, indicator, reason } of scan({ text: plain.text, isDefanged })) {
    const place = { written: getWritten(start, end), line: getLine(decoded.toSource(plain.toSource(start))) }
    if (reason) skipped.push({ ...place, reason, ...(indicator && { otherwise: indicator }) })
    else if (indicator) {
      found.push({ ...unwrap(indicator, plain.text.slice(start, end)), ...place, isDefanged: isDefanged(start, end) })
    }
  }
  return { found, skipped: skipped.sort((a, b) => a.line - b.line) }
}
