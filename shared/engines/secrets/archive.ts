import { Buffer } from 'node:buffer'
import { Gunzip, Unzip, UnzipInflate } from 'fflate'
import { createTarDecoder } from 'modern-tar'
import { TooLarge } from '../../platform/streams.ts'
import { decodeText, type VisitFile } from './text-file.ts'

export const MOST_FILE_BYTES: number = 4 * 2 ** 20
const MOST_UNPACKED_BYTES = 64 * 2 ** 20
const MOST_ENTRIES = 20_000
/** Deflate expands at most about a thousandfold, so one slice never becomes more than 4 MiB. */
const SLICE_BYTES = 4096

/** Takes a file piece by piece. */
type Sink = (chunk: Uint8Array, isLast: boolean) => void

interface Unpacking {
  open(path: string): Sink
  count(unpacked: Uint8Array): void
}

/**
 * Hands over each text file as the archive streams by. False if one was too large to read. It throws on a broken
 * archive, and throws `TooLarge` as soon as it has unpacked too much.
 */
export async function readArchive(
  body: ReadableStream<Uint8Array>,
  format: 'tar.gz' | 'zip',
  visit: VisitFile,
): Promise<boolean> {
  let isWhole = true
  let entries = 0
  let unpacked = 0
  const unpacking: Unpacking = {
    count({ length }) {
      unpacked += length
      if (unpacked > MOST_UNPACKED_BYTES) throw new TooLarge()
    },
    open(path) {
      if (++entries > MOST_ENTRIES) throw new TooLarge()
      const chunks: Uint8Array[] = []
      let size = 0
      return (chunk, isLast) => {
        size += chunk.length
        if (size <= MOST_FILE_BYTES) chunks.push(chunk)
        if (!isLast) return
        const text = decodeText(Buffer.concat(chunks.splice(0)))
        // The start of a file that is too large is still worth reading.
        visit(path, text)
        if (size > MOST_FILE_BYTES && text !== '') isWhole = false
      }
    },
  }
  await (format === 'zip' ? readZip : readTar)(body, unpacking)
  if (entries === 0) throw new Error('Not an archive')
  return isWhole
}

async function* slice(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield chunk.subarray(at, at + SLICE_BYTES)
  }
}

async function* gunzip(body: ReadableStream<Uint8Array>, { count }: Unpacking): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = []
  const inflater = new Gunzip((chunk) => {
    count(chunk)
    if (chunk.length > 0) ready.push(chunk)
  })
  for await (const piece of slice(body)) {
    inflater.push(piece)
    yield* ready.splice(0)
  }
  inflater.push(new Uint8Array(), true)
  yield* ready
}

async function readTar(body: ReadableStream<Uint8Array>, unpacking: Unpacking): Promise<void> {
  const { readable, writable } = createTarDecoder({ strict: true })
  const writer = writable.getWriter()
  const write = async () => {
    for await (const chunk of gunzip(body, unpacking)) await writer.write(chunk)
    await writer.close()
  }
  const read = async () => {
    for await (const entry of readable) {
      const sink = unpacking.open(entry.header.name)
      for await (const chunk of entry.body) sink(chunk, false)
      sink(new Uint8Array(), true)
    }
  }
  await Promise.all([write(), read()]).catch((error) => {
    writer.abort(error).catch(() => {})
    throw error
  })
}

async function readZip(body: ReadableStream<Uint8Array>, { open, count }: Unpacking): Promise<void> {
  let unfinished = 0
  const unzip = new Unzip((file) => {
    const sink = open(file.name)
    unfinished++
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error
      count(chunk)
      sink(chunk, isLast)
      if (isLast) unfinished--
    }
    file.start()
  })
  unzip.register(UnzipInflate)
  for await (const piece of slice(body)) unzip.push(piece)
  unzip.push(new Uint8Array(), true)
  if (unfinished > 0) throw new Error('The archive is cut off')
}
