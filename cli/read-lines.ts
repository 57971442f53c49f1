import { Unreadable } from './read-text.ts'

export interface Line {
  /** From 1. */
  line: number
  text: string
}

const LONGEST_LINE = 128 * 2 ** 20

/** The same text with every line break as LF, and without the end-of-file mark of DOS. */
export async function* unifyBreaks(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = ''
  for await (const piece of pieces) {
    const text = held + piece
    held = text.slice(-2).match(/\r+$/)?.[0] ?? ''
    yield text
      .slice(0, text.length - held.length)
      .replace(/\r\r\n|\r\n?/g, '\n')
      .replaceAll('\x1a', '')
  }
}

/** The lines of a text with LF breaks, a piece's worth at a time. */
export async function* readLines(pieces: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let rest = ''
  let line = 0
  for await (const piece of pieces) {
    const texts = piece.split('\n')
    texts[0] = rest + texts[0]
    rest = texts.pop() ?? ''
    if (rest.length > LONGEST_LINE) throw new Unreadable(`has over 128 MB without a line break, at line ${line + 1}`)
    yield texts.map((text) => ({ line: ++line, text }))
  }
  if (rest) yield [{ line: line + 1, text: rest }]
}
