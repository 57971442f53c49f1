import { stat } from 'node:fs/promises'
import { Readable } from 'node:stream'
import { peek } from '../../shared/platform/peek.ts'
import { unifyBreaks } from '../read-lines.ts'
import { readText, type TextOptions } from '../read-text.ts'

const HEAD_CHARACTERS = 64 * 1024
/** A pipe cannot be read twice, so this much of it is held in memory. */
const HELD_CHARACTERS = 16 * 2 ** 20

type Text = AsyncGenerator<string>

/** A file's text with LF breaks, and its start by itself. */
export async function openText(path: string, options: TextOptions): Promise<{ head: string; text: Text }> {
  const [pieces, text] = await peek(dropFence(unifyBreaks(readText(path, options))), HEAD_CHARACTERS)
  return { head: pieces.join(''), text }
}

/** As `openText`, with a preview to read first: the whole of a file, or the start of a pipe. */
export async function openTwice(
  path: string,
  options: TextOptions,
): Promise<{ head: string; text: Text; preview: AsyncIterable<string> }> {
  const { head, text } = await openText(path, options)
  if (path !== '-' && (await stat(path)).isFile())
    return { head, text, preview: (await openText(path, { ...options, isQuiet: true })).text }
  const [pieces, whole] = await peek(text, HELD_CHARACTERS)
  return { head, text: whole, preview: Readable.from(pieces) }
}

/** What was copied from a Markdown page keeps the fence around it. */
async function* dropFence(pieces: AsyncIterable<string>): Text {
  let isFenced: boolean | undefined
  for await (const piece of pieces) {
    if (piece) isFenced ??= piece.startsWith('```')
    yield isFenced ? piece.replace(/^```\w*$/gm, '') : piece
  }
}
