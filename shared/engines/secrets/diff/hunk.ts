import type { Passage, Piece } from '../passage.ts'
import { type Row, toPieces } from './row.ts'
import { hasWordMarks, WordReader } from './words.ts'

export interface HunkHeader {
  /** Columns of signs: one, or one for each parent of a merge. */
  parents: number
  firstLine: number
  oldLines: number
  newLines: number
}

/** `unmarked` has no change that we can see, as when words are marked by colours of the user's own. */
type Style = 'unified' | 'words' | 'porcelain' | 'unmarked'

const HEADER = /^(@{2,65}) -\d+(?:,(\d+))? (?:-[\d,]+ ){0,63}\+(\d+)(?:,(\d+))? @@/
/** A longer hunk's style is settled by its start, so that it need not be held whole. */
const MOST_HELD = { rows: 10_000, bytes: 2 ** 20 }

export function parseHunkHeader(text: string): HunkHeader | null {
  const [, signs, oldLines = 1, firstLine, newLines = 1] = HEADER.exec(text) ?? []
  if (!signs) return null
  return { parents: signs.length - 1, firstLine: Number(firstLine), oldLines: +oldLines, newLines: +newLines }
}

/** Gives a passage the new side of a hunk. Nothing in a diff names its style, so that is told from the rows. */
export class Hunk {
  /** The bytes that it adds. */
  added = 0
  readonly #passage: Passage
  readonly #parents: number
  readonly #isOwn: boolean
  #oldLeft: number
  #newLeft: number
  #held: Row[] = []
  #heldBytes = 0
  #style: Style | undefined
  #hasAddedUp = false
  #hasPlus = false
  #hasMinus = false
  #hasUnsigned = false
  #hasTildes = false
  readonly #words = new WordReader()

  /** Lines with signs but no header are a hunk too. `isOwn` is as in `DiffOptions`. */
  constructor(header: HunkHeader | null, passage: Passage, isOwn: boolean) {
    this.#passage = passage
    this.#parents = header?.parents ?? 1
    this.#isOwn = isOwn
    this.#oldLeft = header?.oldLines ?? 0
    this.#newLeft = header?.newLines ?? 0
    if (isOwn || !header || header.parents > 1) this.#style = 'unified'
  }

  /** It has had all the new lines that its header announced. */
  get isFull(): boolean {
    return this.#newLeft <= 0
  }

  /** False for a row that lies past the hunk's end. Hand-written diffs miscount, so a row with a sign never does. */
  take(row: Row): boolean {
    const signs = this.#getSigns(row)
    const isTilde = signs === null && this.#style !== 'unified' && /^~\r?\n?$/.test(row.text)
    if (signs === null && !isTilde && this.#isOver(row)) return false
    if (isTilde) this.#hasTildes = true
    else if (signs === null) this.#hasUnsigned = true
    else {
      if (!signs.includes('-')) this.#newLeft--
      if (signs[0] !== '+') this.#oldLeft--
      this.#hasPlus ||= signs === '+'
      this.#hasMinus ||= signs === '-'
      const hasSigns = this.#hasPlus || this.#hasMinus
      // It stays so, since a log's empty line or a mail's signature may follow and look like one more row.
      this.#hasAddedUp ||= this.#newLeft === 0 && this.#oldLeft === 0 && hasSigns && !this.#hasUnsigned
    }
    if (this.#style) this.#read(row, signs)
    else {
      this.#held.push(row)
      this.#heldBytes += row.size
      if (this.#held.length > MOST_HELD.rows || this.#heldBytes > MOST_HELD.bytes) this.#settle(true)
    }
    return true
  }

  end(): void {
    this.#settle(false)
    this.#passage.end()
  }

  #isOver(row: Row): boolean {
    if (this.#style === 'unified') return this.isFull
    return this.#hasAddedUp && !this.#hasTildes && !hasWordMarks(row)
  }

  /** Null for a row that has none. Editors and `diff.suppressBlankEmpty` drop the space of an empty line. */
  #getSigns({ text }: Row): string | null {
    const first = text[0]
    if (first === '\n' || first === '\r') return ''
    // The note that a file ends without a line break is no line of it.
    if (first === '\\' && text[1] === ' ') return '+-'
    if (this.#parents === 1) return first === '+' || first === '-' || first === ' ' ? first : null
    const signs = text.slice(0, this.#parents)
    return /^[ +-]+$/.test(signs) ? signs : null
  }

  #settle(isLong: boolean): void {
    this.#style ??= this.#findStyle(isLong)
    for (const row of this.#held.splice(0)) this.#read(row, this.#getSigns(row))
  }

  #findStyle(isLong: boolean): Style {
    const hasSigns = this.#hasPlus || this.#hasMinus
    const hasMarks = () => this.#held.some(hasWordMarks)
    if (this.#hasTildes && !this.#hasUnsigned && (hasSigns || !hasMarks())) return 'porcelain'
    // The dashes of a list can make a diff by words add up, so that alone settles nothing.
    const isUnified = !this.#hasUnsigned && (isLong ? hasSigns : this.#hasAddedUp && this.#hasPlus)
    if (!isUnified && hasMarks()) return 'words'
    return hasSigns ? 'unified' : 'unmarked'
  }

  #read(row: Row, signs: string | null): void {
    for (const piece of this.#toPieces(row, signs)) {
      if (piece.isNew) this.added += piece.size
      this.#passage.add(piece)
    }
  }

  #toPieces(row: Row, signs: string | null): Piece[] {
    if (this.#style === 'words') return this.#words.readRow(row)
    if (this.#style === 'porcelain') return this.#words.readPorcelainRow(row, signs)
    if (this.#style === 'unmarked' || signs === null) return toPieces(row, 0, true)
    if (signs.includes('-')) return []
    return toPieces(row, signs.length, signs.includes('+') && (!this.#isOwn || !signs.includes(' ')))
  }
}
