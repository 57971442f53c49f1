import { Buffer } from 'node:buffer'
import { type Piece, toPiece } from '../passage.ts'
import { isColoured, type Row, splitRuns, toPieces } from './row.ts'

const REMOVED = null
type Part = Piece | typeof REMOVED

/** Whether a row has a mark of `--word-diff` or `--color-words` that no sign at its start accounts for. */
export function hasWordMarks(row: Row): boolean {
  const { text } = row
  const sign = text[0]
  if (sign !== '+' && (text.includes('{+') ? text.includes('+}') : text.includes('[-') && text.includes('-]')))
    return true
  if (!isColoured(row)) return false
  return splitRuns(row).some(({ colour }) => colour && sign !== (colour === 'green' ? '+' : '-'))
}

/** Rebuilds the new file from a diff by words, which prints the line breaks of what was removed too. */
export class WordReader {
  #endsInRemoval = false
  #hasKept = false
  /** A line break after a removal, which the next part shows to be removed or not. */
  #waiting: Piece | undefined

  readRow(row: Row): Piece[] {
    const parts = splitRuns(row).flatMap(({ colour, ...run }): Part[] => {
      if (colour === 'red') return [REMOVED]
      if (!colour) return isColoured(row) ? [run] : readMarks(run)
      // `--word-diff --color` prints both marks and colours.
      return run.text.startsWith('{+') ? readMarks(run) : [{ ...run, isNew: true }]
    })
    // Should this be a miscounted unified hunk after all, its added lines are still read.
    const isAdded = row.text[0] === '+'
    const pieces = parts.flatMap((part) => this.#readPart(part && { ...part, isNew: part.isNew || isAdded }))
    return [...pieces, ...this.#readBreak(row)]
  }

  /** In the porcelain style, each row is a part of a line, and a tilde is the line's end. */
  readPorcelainRow(row: Row, signs: string | null): Piece[] {
    if (signs === null) return this.#readBreak(row)
    if (signs.includes('-')) return this.#readPart(REMOVED)
    return toPieces(row, signs.length, signs === '+').flatMap((piece) => this.#readPart(piece))
  }

  #readPart(part: Part): Piece[] {
    if (part === REMOVED) {
      this.#waiting = undefined
      this.#endsInRemoval = true
      return []
    }
    const text = part.text.replace(/\r?\n$/, '')
    if (text === '' || text === '\r') return []
    const pieces = [...this.#release(), toPiece(text, part.offset, part.isNew)]
    this.#endsInRemoval = false
    this.#hasKept = true
    return pieces
  }

  #readBreak({ offset, size }: Row): Piece[] {
    const pieces = this.#release()
    const lineBreak = toPiece('\n', offset + size - 1, false)
    if (this.#endsInRemoval) this.#waiting = lineBreak
    else {
      pieces.push(lineBreak)
      this.#hasKept = false
    }
    this.#endsInRemoval = false
    return pieces
  }

  /** The removal does not go on past the waiting break. A line that it took whole leaves none. */
  #release(): Piece[] {
    if (!this.#waiting) return []
    const pieces = this.#hasKept ? [this.#waiting] : []
    this.#waiting = undefined
    this.#hasKept = false
    return pieces
  }
}

/**
 * Git does not escape its marks, so `[-` in the file itself looks like one. A removal is therefore taken to start at
 * the last `[-` before its end, and never inside an addition: in doubt, text is kept.
 */
function readMarks({ text, offset }: Piece): Part[] {
  const pieces: Part[] = []
  let position = 0
  function take(end: number, kind: 'same' | 'new' | 'dropped'): void {
    const part = text.slice(position, end)
    if (kind !== 'dropped') pieces.push(toPiece(part, offset, kind === 'new'))
    offset += Buffer.byteLength(part)
    position = end
  }
  let removal = -1
  let isAdding = false
  for (const { 0: mark, index } of text.matchAll(/\[-|-\]|\{\+|\+\}/g)) {
    if (mark === (isAdding ? '+}' : '{+')) {
      take(index, isAdding ? 'new' : 'same')
      take(index + 2, 'dropped')
      isAdding = !isAdding
    } else if (mark === '[-' && !isAdding) removal = index
    else if (mark === '-]' && removal >= position) {
      take(removal, 'same')
      pieces.push(REMOVED)
      take(index + 2, 'dropped')
    }
  }
  take(text.length, isAdding ? 'new' : 'same')
  return pieces
}
