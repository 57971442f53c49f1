import { Buffer } from 'node:buffer'
import { type Piece, toPiece } from '../passage.ts'

/** A line of a diff, with its line break. */
export interface Row {
  /** As it was printed. */
  raw: string
  /** Without colours. */
  text: string
  /** Of `raw`, in UTF-8 bytes, as is `size`. */
  offset: number
  size: number
}

/** A stretch of a row in one colour. */
export interface Run extends Piece {
  colour: 'red' | 'green' | null
}

const ESCAPE = '\x1b'
const COLOUR = new RegExp(`${ESCAPE}\\[([\\d;]{0,40})m`, 'g')

export function stripColours(text: string): string {
  return text.includes(ESCAPE) ? text.replace(COLOUR, '') : text
}

export function toRow(raw: string, offset: number): Row {
  return { raw, text: stripColours(raw), offset, size: Buffer.byteLength(raw) }
}

export function isColoured({ raw, text }: Row): boolean {
  return raw.length !== text.length
}

export function splitRuns({ raw, offset }: Row): Run[] {
  const runs: Run[] = []
  let colour: Run['colour'] = null
  // The parts alternate between text and the parameters of an escape.
  for (const [index, part] of raw.split(COLOUR).entries()) {
    if (index % 2 === 1) {
      colour = /(?:^|;)[39]2(?:;|$)/.test(part) ? 'green' : /(?:^|;)[39]1(?:;|$)/.test(part) ? 'red' : null
      offset += `${ESCAPE}[${part}m`.length
    } else if (part) {
      const piece = toPiece(part, offset, false)
      runs.push({ ...piece, colour })
      offset += piece.size
    }
  }
  return runs
}

/** The text of a row after its first `signs` characters, which are ASCII. */
export function toPieces(row: Row, signs: number, isNew: boolean): Piece[] {
  if (!isColoured(row))
    return [{ text: row.raw.slice(signs), offset: row.offset + signs, size: row.size - signs, isNew }]
  return splitRuns(row).map(({ text, offset, size }) => {
    const cut = Math.min(signs, text.length)
    signs -= cut
    return { text: text.slice(cut), offset: offset + cut, size: size - cut, isNew }
  })
}
