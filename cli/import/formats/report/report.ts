// Reads a report: headings, lists, tables and prose. The extractor finds the indicators, and this tells what they are.
import { isLoginLine } from '../../../../shared/corpus/redact.ts'
import { namesAllowList, saysHarmless } from '../../../../shared/engines/lists/harmless.ts'
import { A_FILE_NAME } from '../../../../shared/engines/lists/screen.ts'
import { extractIndicators } from '../../../../shared/identifiers/extract/extract.ts'
import { SKIP_REASONS, type Skipped } from '../../../../shared/identifiers/extract/result.ts'
import type { Line } from '../../../read-lines.ts'
import { findTopic, type Topic } from '../../labels.ts'
import type { Row, Rows } from '../../row.ts'
import { type ReportCell, readCells } from './cells.ts'
import { type Context, judge } from './judge.ts'
import { Paragraph } from './paragraph.ts'
import { BULLET, isMarkedHeading, Sections } from './sections.ts'

type Style = Pick<Context, 'defangs' | 'isList'>

/** Underlines, code fences, the rules of tables, and AsciiDoc's attributes. */
const DECORATION = /^[\s|:=~*_+#.-]*$|^\s*```\w*\s*$|^\[[\w\s=",%]*\]\s*$/
const EMAIL_AND_MORE = /@[\w.-]+[:;|\t]\S/

export async function* readReport(batches: AsyncIterable<Line[]>, head: string): Rows {
  const reader = new ReportReader(findStyle(head))
  for await (const lines of batches) yield lines.flatMap((line) => reader.read(line))
  yield reader.read({ line: 0, text: '' })
}

function looksLikeLogin(text: string): boolean {
  const withoutTimes = text.replace(/\b\d\d?:\d\d(:\d\d)?\b/g, '')
  return EMAIL_AND_MORE.test(text) || (!text.startsWith('|') && isLoginLine(withoutTimes))
}

function findStyle(head: string): Style {
  const { found } = extractIndicators(head)
  const lines = head.split('\n').filter((line) => line.trim())
  return {
    defangs: found.some(({ type, isDefanged }) => isDefanged && (type === 'url' || type === 'domain')),
    isList: lines.filter((line) => /^\S+[./]\S+$/.test(line.trim())).length > lines.length * 0.8,
  }
}

class ReportReader {
  readonly #style: Style
  readonly #sections = new Sections()
  readonly #paragraph = new Paragraph()
  #columns: (Topic | undefined)[] = []
  /** The line before was blank or held a value, so this one may be a heading. */
  #isAfterBreak = true

  constructor(style: Style) {
    this.#style = style
  }

  /** The rows of the paragraph that this line ends, if it ends one. */
  read({ line, text: written }: Line): Row[] {
    const text = written.replace(/\p{Cf}/gu, '')
    if (!text.trim()) {
      this.#isAfterBreak = true
      return this.#paragraph.end()
    }
    if (DECORATION.test(text)) return []
    const cells = readCells(text)
    const words = cells.map((cell) => cell.words).join('|')
    const hasValues = cells.some(({ found }) => found.length > 0)
    const isHeading = cells.length === 1 && this.#isHeading(text, hasValues || cells[0]?.skipped.length !== 0)
    if (cells.length > 1 && !hasValues && cells.every(({ words }) => /^[^./\\]{0,40}$/.test(words)))
      this.#columns = cells.map((cell) => findTopic(cell.words))

    this.#sections.enter(text)
    if (isHeading) this.#sections.open(text, words)
    this.#isAfterBreak = hasValues
    const isHarmless =
      saysHarmless(words) || cells.some((cell) => cell.found.length === 0 && namesAllowList(cell.words))
    const rows = cells.flatMap((cell, at) => {
      const topic = cells.length === this.#columns.length ? this.#columns[at] : undefined
      return this.#readCell(cell, line, isHarmless ? 'harmless' : topic)
    })
    const isLogin = hasValues && looksLikeLogin(text.slice(0, 2048).trim())
    const kept = isLogin ? [{ line, skipped: 'a line that looks like a login' }] : rows
    const ended = isHeading && !BULLET.test(text) ? this.#paragraph.end() : []
    return ended.concat(this.#paragraph.add(kept, words, isHarmless && !hasValues && !isHeading))
  }

  #isHeading(text: string, hasValues: boolean): boolean {
    if (isMarkedHeading(text) || /:[\s*_]*$/.test(text.slice(-10))) return true
    if (BULLET.test(text) || /^\s*\|/.test(text) || /^[^:]{1,40}:\s+\S/.test(text)) return false
    return !hasValues && this.#isAfterBreak && !/^\s{2}|\\/.test(text)
  }

  #readCell({ found, skipped }: ReportCell, line: number, topic: Topic | undefined): Row[] {
    const section = this.#sections.current
    const rows = found.map((one): Row => {
      const { type, value, before, after } = one
      const judgement = judge(one, { ...this.#style, section, topic, before, after })
      if (typeof judgement !== 'string') return { line, ...judgement }
      // A link that is a pattern keeps its asterisk only as it was written.
      const listing = { value: type === 'url' && after.startsWith('*') ? `${value}*` : value, type }
      return { line, listing, doubt: judgement === 'mentioned' ? 'mentions' : undefined }
    })
    return rows.concat(skipped.map((one) => toSkippedRow(one, line, topic ?? section.topic)))
  }
}

function toSkippedRow({ reason, otherwise }: Skipped, line: number, topic: Topic | undefined): Row {
  if (reason === 'ambiguous' && otherwise && !topic) return { line, listing: { ...otherwise }, doubt: 'ambiguous' }
  const isFile = reason === 'file_name' || reason === 'ambiguous'
  return { line, skipped: isFile ? A_FILE_NAME : `text that ${SKIP_REASONS[reason]}` }
}
