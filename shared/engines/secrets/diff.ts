import { Buffer } from 'node:buffer'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { type Scan, type SecretMatch, scanText } from './scan.ts'

export interface FileScan extends Scan {
  /** Null where the diff names none. */
  file: string | null
  bytes: number
}

/** Added lines that follow one another in the new file. A private key spans several. */
interface Addition {
  file: string | null
  firstLine: number
  /** Of the first added character in the diff. */
  byteOffset: number
  lines: string[]
}

const HUNK = /^@@+ (?:-[\d,]+ )+\+(\d+)(?:,(\d+))? @@/

/** Refuses plain text, in which no line is added and so nothing would be scanned. */
export function requireDiff(text: string): string {
  if (!/\S/.test(text) || /^\uFEFF?(?:\+|--- |@@+ -|diff )/m.test(text)) return text
  throw new InvalidValue('is not a unified diff: send plain text as content')
}

/** Scans the added lines of a unified diff. Lines count in the new file, and byte offsets in the diff. */
export function scanDiff(diff: string): FileScan[] {
  return readAdditions(diff).map(({ file, firstLine, byteOffset, lines }) => {
    const text = lines.join('')
    const { secrets, badChecksums } = scanText(text)
    // Each line before the match has lost its plus sign.
    const place = (match: SecretMatch) => ({
      ...match,
      line: firstLine + match.line - 1,
      byteOffset: byteOffset + match.byteOffset + match.line - 1,
    })
    return { file, bytes: Buffer.byteLength(text), secrets: secrets.map(place), badChecksums: badChecksums.map(place) }
  })
}

function readAdditions(diff: string): Addition[] {
  const additions: Addition[] = []
  const hasBom = diff.startsWith('\uFEFF')
  const rows = diff.slice(hasBom ? 1 : 0).split(/(?<=\n)/)
  let byteOffset = hasBom ? 3 : 0
  let file: string | null = null
  let line = 1
  let hunkEnd = 0
  for (const [index, row] of rows.entries()) {
    const hunk = HUNK.exec(row)
    // Inside a hunk, `+++ ` is an added line that starts with `++ `. Hand-written diffs miscount, though.
    const isBetweenHeaders = rows[index - 1]?.startsWith('--- ') && rows[index + 1]?.startsWith('@@')
    if (hunk) {
      line = Number(hunk[1])
      hunkEnd = line + Number(hunk[2] ?? 1)
    } else if (row.startsWith('+++ ') && (line >= hunkEnd || isBetweenHeaders)) {
      file = readPath(row.slice(4))
      line = 1
      hunkEnd = 0
    } else if (row.startsWith('+')) {
      const last = additions.at(-1)
      const continues = last?.file === file && last.firstLine + last.lines.length === line
      if (continues && rows[index - 1]?.startsWith('+')) last.lines.push(row.slice(1))
      else additions.push({ file, firstLine: line, byteOffset: byteOffset + 1, lines: [row.slice(1)] })
      line++
    } else if (/^[ \r\n]/.test(row)) line++
    byteOffset += Buffer.byteLength(row)
  }
  return additions
}

const ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r' }

/** Git quotes an unusual path, with its bytes in octal; other tools put a tab and a time after it. */
function readPath(header: string): string {
  const path = header.split(/[\t\r\n]/, 1)[0] ?? ''
  if (!path.startsWith('"')) return path.replace(/^b\//, '')
  const bytes = Buffer.from(path.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_: string, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    )
  return Buffer.from(bytes, 'latin1').toString().replace(/^b\//, '')
}
