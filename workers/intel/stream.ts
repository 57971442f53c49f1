import { ReadableStream as NodeStream } from 'node:stream/web'
import { logError } from '../../shared/platform/log.ts'

/** The text around and between the pieces of a reply. */
export interface Frame {
  open?: string
  between?: string
  close?: string
}

/**
 * A reply that holds one piece at a time. The first is read before answering, so that a failure there has its status.
 * A later one breaks the transfer off, and the frame is never closed.
 */
export async function streamPieces(
  pieces: AsyncGenerator<string>,
  { open = '', between = '', close = '' }: Frame,
  headers: Record<string, string>,
): Promise<Response> {
  const first = await pieces.next()
  async function* writeAll() {
    const encoder = new TextEncoder()
    try {
      yield encoder.encode(open + (first.value ?? ''))
      for await (const piece of pieces) yield encoder.encode(between + piece)
      yield encoder.encode(close)
    } catch (error) {
      logError('feed.broken_off', error)
      throw error
    }
  }
  return new Response(NodeStream.from(writeAll()) as unknown as ReadableStream, { headers })
}

/** Writes each group of items as one piece. */
export async function* writeEach<Item>(
  groups: AsyncIterable<Item[]>,
  write: (item: Item) => string,
  between = '',
): AsyncGenerator<string> {
  for await (const items of groups) if (items.length > 0) yield items.map(write).join(between)
}
