import { Buffer, isUtf8 } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'

/** A file that cannot be read, or read to its end. The message continues a sentence that starts with its name. */
export class Unreadable extends Error {}
export class NotText extends Unreadable {}

const SNIFF_BYTES = 4096

const FAULTS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read',
  EISDIR: 'is a folder',
  Z_BUF_ERROR: 'is a gzip file that is cut off',
  Z_DATA_ERROR: 'is a damaged gzip file',
}

/** A file's text in pieces, without a byte-order mark, from UTF-8, UTF-16 or Windows-1252. `-` is standard input. */
export async function* readText(path: string, { gunzip = true } = {}): AsyncGenerator<string> {
  try {
    let [head, bytes] = await peekBytes(path === '-' ? process.stdin : createReadStream(path))
    if (gunzip && head[0] === 0x1f && head[1] === 0x8b)
      [head, bytes] = await peekBytes(pipeline(bytes, createGunzip(), () => {}))
    const decode = chooseDecoder(head)
    if (!decode) {
      await bytes.return(undefined)
      const isZip = head.toString('latin1', 0, 2) === 'PK'
      throw new NotText(isZip ? 'is a workbook or a zip archive: save it as CSV, or unpack it' : 'is not text')
    }
    for await (const piece of bytes) yield decode(piece)
    yield decode()
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw code ? new Unreadable(FAULTS[code] ?? `could not be read (${code})`) : error
  }
}

/** The first pieces of a stream, up to `size` or more in all, and the whole stream again. */
export async function peek<Piece extends { length: number }>(
  stream: AsyncIterable<Piece>,
  size: number,
): Promise<[Piece[], AsyncGenerator<Piece>]> {
  const iterator = stream[Symbol.asyncIterator]()
  const head: Piece[] = []
  let fault: unknown
  for (let length = 0; length < size; ) {
    const next = await iterator.next().catch((error) => {
      // What came before a break is still good.
      if (length === 0) throw error
      fault = error
    })
    if (!next || next.done) break
    head.push(next.value)
    length += next.value.length
  }
  async function* replay() {
    try {
      yield undefined
      yield* head
      if (fault) throw fault
      yield* { [Symbol.asyncIterator]: () => iterator }
    } finally {
      await iterator.return?.()
    }
  }
  // A generator that has not been started would skip its `finally`, and leave the file open.
  const whole = replay()
  await whole.next()
  return [head, whole as AsyncGenerator<Piece>]
}

async function peekBytes(stream: AsyncIterable<Buffer>): Promise<[Buffer, AsyncGenerator<Buffer>]> {
  const [head, whole] = await peek(stream, SNIFF_BYTES)
  return [Buffer.concat(head).subarray(0, SNIFF_BYTES), whole]
}

/** Called without bytes, it gives what it has held back. */
type Decoder = (bytes?: Buffer) => string

function chooseDecoder(head: Buffer): Decoder | null {
  const encoding = detectUtf16(head)
  if (!encoding) {
    // One stray NUL spoils a row, not the file.
    const controls = head.filter((byte) => byte < 9).length
    return controls > 2 ? null : createByteDecoder()
  }
  const decoder = new TextDecoder(encoding)
  if (new TextDecoder(encoding).decode(head).includes('\0')) return null
  return (bytes) => decoder.decode(bytes, { stream: bytes !== undefined })
}

function detectUtf16(head: Buffer): string | null {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le'
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be'
  const countZeros = (parity: number) => head.filter((byte, at) => byte === 0 && at % 2 === parity).length
  if (countZeros(1) > head.length / 3) return 'utf-16le'
  return countZeros(0) > head.length / 3 ? 'utf-16be' : null
}

/** Files that were joined together mix encodings, so each line that is not UTF-8 is read as Windows-1252. */
function createByteDecoder(): Decoder {
  const legacy = new TextDecoder('windows-1252')
  const decodeLine = (line: string) => {
    const bytes = Buffer.from(line, 'latin1')
    return isUtf8(bytes) ? bytes.toString() : legacy.decode(bytes)
  }
  let held: Buffer = Buffer.alloc(0)
  let isFirst = true
  return (piece) => {
    const bytes = piece ? Buffer.concat([held, piece]) : held
    // A piece may end inside a character.
    const end = piece ? bytes.findLastIndex((byte: number) => byte < 0x80 || byte >= 0xc0) : bytes.length
    const whole = bytes.subarray(0, end < 0 ? bytes.length : end)
    held = bytes.subarray(whole.length)
    const text = isUtf8(whole) ? whole.toString() : whole.toString('latin1').split('\n').map(decodeLine).join('\n')
    if (!isFirst || !text) return text
    isFirst = false
    return text.replace(/^\ufeff/, '')
  }
}
