import { Buffer } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { isBinaryFileSync } from 'isbinaryfile'
import { peek } from '../shared/platform/peek.ts'
import { detectEncoding } from './encoding.ts'
import { warn } from './output.ts'

/** A file that cannot be read, or read to its end. The message continues a sentence that starts with its name. */
export class Unreadable extends Error {}
export class NotText extends Unreadable {}

export interface TextOptions {
  /** What `--encoding` gave. The file is then taken for text. */
  encoding?: string
  gunzip?: boolean
  /** Leaves out the notice that a file is taken for Windows-1252. */
  isQuiet?: boolean
  /** A stray byte becomes U+FFFD. This is for a search, which would lose more by stopping there. */
  isLenient?: boolean
  /** Where the file's bytes come from, if not from its path. */
  source?: AsyncIterable<Buffer>
}

const PIECE_BYTES = 64 * 1024

const FAULTS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read',
  EISDIR: 'is a folder',
  Z_BUF_ERROR: 'is a gzip file that is cut off',
  Z_DATA_ERROR: 'is a damaged gzip file',
  ERR_ENCODING_NOT_SUPPORTED: 'is in UTF-32, which not even --encoding reads: save it as UTF-8',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'has bytes that are not text in its encoding: name the right one with --encoding',
}

/** A file's text in pieces, without a byte-order mark. `-` is standard input. */
export async function* readText(
  path: string,
  { gunzip = true, source, ...options }: TextOptions = {},
): AsyncGenerator<string> {
  try {
    const [head, bytes] = await peek<Buffer>(source ?? (path === '-' ? process.stdin : createReadStream(path)), 2)
    const isPacked = gunzip && Buffer.concat(head).toString('hex', 0, 2) === '1f8b'
    yield* decode(path, gather(isPacked ? pipeline(bytes, createGunzip(), () => {}) : bytes), options)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw code ? new Unreadable(describeFault(code)) : error
  }
}

export function describeFault(code: string): string {
  return FAULTS[code] ?? `could not be read (${code})`
}

/** ASCII reads the same in every candidate, so the first piece that holds anything else settles the encoding. */
async function* decode(path: string, pieces: AsyncIterable<Buffer>, options: TextOptions): AsyncGenerator<string> {
  const fatal = !options.isLenient
  let decoder = new TextDecoder(options.encoding, { fatal })
  let isSettled = options.encoding !== undefined
  let isFirst = true
  for await (const piece of pieces) {
    if (!isSettled) {
      const { encoding, mimeType } = detectEncoding(piece)
      // Either library alone takes some text for binary: one a list that starts with BM, the other a stray NUL.
      const mayBeBinary = !encoding || encoding.startsWith('utf-16')
      if (isFirst && mayBeBinary && isBinaryFileSync(piece)) throw notText(mimeType)
      decoder = new TextDecoder(encoding ?? undefined, { fatal })
      isSettled = encoding !== 'ascii'
      if (encoding === 'Windows-1252' && !options.isQuiet)
        warn(`redshank: ${path} is not UTF-8, and is read as Windows-1252. If it is not that, give --encoding.`)
    }
    isFirst = false
    yield decoder.decode(piece, { stream: true })
  }
  yield decoder.decode()
}

function notText(mimeType: string | null): NotText {
  return new NotText(
    /zip$|document/.test(mimeType ?? '')
      ? 'is a workbook or a zip archive: save it as CSV, or unpack it'
      : 'is not text, or needs --encoding',
  )
}

/** A pipe may bring a few bytes at a time. These pieces are large, and none ends inside a character of UTF-8. */
async function* gather(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0)
  try {
    for await (const chunk of chunks) {
      held = Buffer.concat([held, chunk])
      if (held.length < PIECE_BYTES) continue
      const piece = held.subarray(0, held.findLastIndex((byte: number) => byte < 0x80) + 1 || held.length)
      held = held.subarray(piece.length)
      yield piece
    }
  } catch (error) {
    // What came before a break is still good.
    yield held
    throw error
  }
  yield held
}
