import { readBlockerRule } from '../../shared/engines/lists/blocker-rules.ts'
import { startsJson } from '../../shared/engines/lists/json-entries.ts'
import { isComment, isIndicator, toEntry } from '../../shared/engines/lists/list-reader.ts'
import { parseJson } from '../../shared/engines/lists/parse-json.ts'
import { PACKAGE_NAME } from '../../shared/engines/lists/screen.ts'
import { Unreadable } from '../read-text.ts'
import type { Format } from './choices.ts'
import { isKnownColumn } from './columns.ts'
import { splitCells } from './formats/csv-cells.ts'
import { findHeader, type Header } from './formats/csv-header.ts'
import { BULLET } from './formats/report/sections.ts'
import { findTopic } from './labels.ts'

const MOST_LINES = 200
const PROGRAM = /\.(yara?|rules|snort|ya?ml|xql|kql|py|php|js|ps1|sh|c|eml)(\.gz)?$/i
const MAIL_START = /^(received|return-path|delivered-to|mime-version|(arc-)?authentication-results):/i

/** The format that a file's name and start show. */
export function detectFormat(path: string, head: string, namedColumns: string[]): Format {
  const all = head.split('\n').map((line) => line.trim())
  const lines = all.slice(0, MOST_LINES).filter((line) => line && !isComment(line))
  const [first = '', ...later] = lines
  if (/\.html?(\.gz)?$/i.test(path) || /^<(!doctype html|html)/i.test(first)) return 'html'
  if (/\.(md|markdown|adoc|asciidoc|rst)(\.gz)?$/i.test(path)) return 'report'
  if (/^<(?!\?php)[?a-z]/i.test(first) && !first.includes('@')) return 'xml'
  if (first.startsWith('{') && head.includes('"stix_header"'))
    throw new Unreadable('is STIX 1 as JSON, which is not read. Export it as STIX 2, or as STIX 1 in XML')
  if (first.startsWith('[') && startsJson(first)) return 'json'
  const isWholeObject = (line: string) => line.startsWith('{') && line.endsWith('}') && parseJson(line) !== undefined
  if (later.length > 0 && isWholeObject(first)) return 'jsonl'
  // The first line may be the broken one.
  if (first !== '{' && !/[[{,]$/.test(first) && later.slice(0, 3).some(isWholeObject)) return 'jsonl'
  if (first.startsWith('{')) return /\.(jsonl|ndjson)(\.gz)?$/i.test(path) && first !== '{' ? 'jsonl' : 'json'

  // Among `com.bank.app` and its like, `ru.bank.mobile` is no domain either.
  if (lines.filter((line) => PACKAGE_NAME.test(line)).length > Math.max(2, lines.length / 3))
    throw new Unreadable(
      'lists the names of apps, which only look like domains. If they are domains, give --format list',
    )

  const header = findHeader(head, namedColumns)
  if (header && header.names.length > 1 && (/\.[ct]sv(\.gz)?$/i.test(path) || headsTable(header, all))) return 'csv'
  // The columns of a table without a header cannot be told apart, and one of them may be a secret.
  const isRow = (line: string) =>
    /\S[,;\t|]\s*[^\s,;|]/.test(line.replace(/\s[#;].*|\?.*/g, '')) && !BULLET.test(line) && !readBlockerRule(line)
  if (header?.names.length !== 1 && lines.filter(isRow).length > lines.length / 2) return 'csv'
  // Titles above a column's name are no sign of a report.
  const isOneColumn = header?.names.length === 1 && !all[header.line - 1]?.endsWith(':')
  const isTitled = isOneColumn && !all.slice(0, header.line).some((line) => isIndicator(line.replace(BULLET, '')))
  if (!isReport(isTitled ? all.slice(header.line) : all)) return header ? 'csv' : 'list'
  // These name their authors, their recipients and harmless programs, in the same way as what they accuse.
  if (PROGRAM.test(path) || MAIL_START.test(first))
    throw new Unreadable('is a program, a detection rule or an email. To read it as a report, give --format report')
  return 'report'
}

/** A sentence with commas can name a column too. */
function headsTable({ line, delimiter }: Header, lines: string[]): boolean {
  const rows = lines.slice(line, line + MOST_LINES).filter((text) => text && !isComment(text))
  const isMarkdown = /^\|?[\s:]*-{2,}[\s:]*\|/.test(rows[0] ?? '')
  return !isMarkdown && rows.filter((text) => splitCells(text, delimiter).cells.length > 1).length >= rows.length / 2
}

/** A list has values, rules and comments. A report has headings, bullets or sentences. */
function isReport(lines: string[]): boolean {
  let texts = 0
  for (const [index, line] of lines.entries()) {
    if (/^#+ (references?|sources|further reading)\W*$/i.test(line) && !isComment(lines[index + 1] ?? '')) return true
    const entry = toEntry(line)
    if (!entry || readBlockerRule(entry) || /^\S+[./@]\S+$|^\[.*\]$|^[\da-f]{20,}$/i.test(entry)) continue
    if (entry.length < 8192 && entry.split(/[,;]?\s+/, 1).every(isIndicator)) continue
    if (isIndicator(entry) || (index === 0 && isKnownColumn(entry))) continue
    if (BULLET.test(entry) || /^\||:$/.test(entry) || findTopic(entry)) return true
    const isHeading = /^\p{L}/u.test(entry) && !lines[index - 1]
    if (isHeading || (/\p{L} \p{L}/u.test(entry) && ++texts > 1)) return true
  }
  return false
}
