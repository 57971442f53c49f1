import { MARKED_HARMLESS } from '../../../../shared/engines/lists/entry.ts'
import type { Row } from '../../row.ts'
import { isHash } from './judge.ts'

const MOST_ROWS = 1000

const USER_LINE = /^\W*(user ?(name)?|login|e-?mail)\s*[:=]/i
const PASSWORD_LINE = /^\W*(pass(word)?|pwd)\s*[:=]/i

const getType = (row: Row) => ('listing' in row ? String(row.listing.type) : '')

/** Holds the rows of a paragraph back, because a later line of it may say what they are. */
export class Paragraph {
  #rows: Row[] = []
  #hasUser = false
  #hasPassword = false
  #remarkedAt: number[] = []

  /** `isRemark` is for a line without a value that calls something harmless, as in `Description: legitimate EXE`. */
  add(rows: Row[], words: string, isRemark: boolean): Row[] {
    this.#hasUser ||= USER_LINE.test(words)
    this.#hasPassword ||= PASSWORD_LINE.test(words)
    if (isRemark) this.#remarkedAt.push(this.#rows.length)
    for (const row of rows) this.#rows.push(row)
    return this.#rows.length + this.#remarkedAt.length > MOST_ROWS ? this.end() : []
  }

  end(): Row[] {
    const harmless = this.#findRemarked()
    // A stealer's log names the site at which the password was used.
    const isLogin = this.#hasUser && this.#hasPassword
    const rows = this.#rows.map((row): Row => {
      if (harmless.has(row)) return { line: row.line, skipped: MARKED_HARMLESS }
      return isLogin && 'listing' in row ? { line: row.line, skipped: 'beside a user name and a password' } : row
    })
    this.#rows = []
    this.#remarkedAt = []
    this.#hasUser = this.#hasPassword = false
    return rows
  }

  /** Where the paragraph is about one file, a remark is about its hashes. Otherwise it is about the line before. */
  #findRemarked(): Set<Row> {
    if (this.#remarkedAt.length === 0) return new Set()
    const hashes = this.#rows.filter((row) => isHash(getType(row)))
    if (hashes.length > 0 && new Set(hashes.map(getType)).size === hashes.length) return new Set(hashes)
    const lines = this.#remarkedAt.map((end) => this.#rows.slice(0, end).findLast(getType)?.line)
    return new Set(this.#rows.filter((row) => getType(row) && lines.includes(row.line)))
  }
}
