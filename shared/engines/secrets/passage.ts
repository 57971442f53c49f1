import { Buffer } from 'node:buffer'
import { type SecretMatch, scanText } from './scan.ts'

/** Some text, and where it stands in the input. */
export interface Piece {
  text: string
  /** In UTF-8 bytes, as is `size`. */
  offset: number
  size: number
  /** Text that is not new only gives context: a secret that lies wholly in it is no finding. */
  isNew: boolean
}

export interface PlacedMatch extends SecretMatch {
  hasBadChecksum: boolean
  /** A comment in the text allows it. */
  isAllowed: boolean
}

const WINDOW = 4 * 2 ** 20
/** Longer than any secret with its surroundings, so that each lies whole in some window. */
const OVERLAP = 64 * 1024
/** What a piece counts for beside its text, so that a window of empty lines is not millions of pieces. */
const PIECE_WEIGHT = 32
const ALLOW = /redshank:allow(-next-line)?(?!-?\w)/

/** Text that follows on in a file, of any length. It is scanned in windows that overlap. */
export class Passage {
  readonly #report: (match: PlacedMatch) => void
  #firstLine: number
  #pieces: Piece[] = []
  #weightSinceScan = 0
  /** Bytes at the window's start whose secrets the window before has reported. */
  #covered = 0

  constructor(firstLine: number, report: (match: PlacedMatch) => void) {
    this.#firstLine = firstLine
    this.#report = report
  }

  add(piece: Piece): void {
    this.#pieces.push(piece)
    this.#weightSinceScan += piece.size + PIECE_WEIGHT
    if (this.#weightSinceScan < WINDOW) return
    const deferred = this.#findTail(this.#pieces.length)
    const kept = this.#findTail(deferred)
    this.#scanUpTo(sumSizes(this.#pieces.slice(0, deferred)))
    this.#covered = sumSizes(this.#pieces.slice(kept, deferred))
    for (const { text } of this.#pieces.splice(0, kept)) this.#firstLine += text.split('\n').length - 1
    this.#weightSinceScan = 0
  }

  end(): void {
    this.#scanUpTo(Number.POSITIVE_INFINITY)
  }

  /** The index from which the pieces before `end` make up an overlap. */
  #findTail(end: number): number {
    let index = end
    for (let weight = 0; index > 0 && weight < OVERLAP; ) weight += (this.#pieces[--index]?.size ?? 0) + PIECE_WEIGHT
    return index
  }

  #scanUpTo(end: number): void {
    if (!this.#pieces.some(({ isNew }) => isNew)) return
    const text = this.#pieces.map((piece) => piece.text).join('')
    const { secrets, badChecksums } = scanText(text)
    if (secrets.length + badChecksums.length === 0) return
    const allowed = findAllowedLines(text)
    for (const matches of [secrets, badChecksums]) {
      const locate = createLocator(this.#pieces)
      for (const match of matches) {
        const byteOffset = match.byteOffset >= this.#covered && match.byteOffset < end ? locate(match) : null
        if (byteOffset === null) continue
        const line = this.#firstLine + match.line - 1
        const hasBadChecksum = matches === badChecksums
        this.#report({ ...match, line, byteOffset, hasBadChecksum, isAllowed: allowed.has(match.line) })
      }
    }
  }
}

export function toPiece(text: string, offset: number, isNew: boolean): Piece {
  return { text, offset, size: Buffer.byteLength(text), isNew }
}

/** For matches in the order of the text: the offset of each in the input, or null if no part of it is new. */
function createLocator(pieces: Piece[]): (match: SecretMatch) => number | null {
  let index = 0
  let start = 0
  return ({ byteOffset, length }) => {
    for (let piece = pieces[index]; piece && start + piece.size <= byteOffset; piece = pieces[++index])
      start += piece.size
    for (let at = index, end = start; at < pieces.length && end < byteOffset + length; end += pieces[at++]?.size ?? 0) {
      if (pieces[at]?.isNew) return (pieces[index]?.offset ?? 0) + byteOffset - start
    }
    return null
  }
}

function findAllowedLines(text: string): Set<number> {
  const lines = ALLOW.test(text) ? text.split('\n') : []
  return new Set(
    lines.flatMap((line, index) => {
      // In a file whose lines end in a bare CR, one comment would allow everything.
      const comment = /\r./.test(line) ? null : ALLOW.exec(line)
      return comment ? [index + (comment[1] ? 2 : 1)] : []
    }),
  )
}

function sumSizes(pieces: Piece[]): number {
  return pieces.reduce((sum, { size }) => sum + size, 0)
}
