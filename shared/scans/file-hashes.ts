import { createHash } from 'node:crypto'
import type { Indicator } from '../identifiers/indicator.ts'

export interface FileHashes {
  sha256: string
  /** Every hash under which the corpus may list the file. */
  indicators: Indicator[]
  size: number
}

export async function hashFile(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<FileHashes> {
  const hashes = (['sha256', 'sha1', 'md5'] as const).map((type) => ({ type, hash: createHash(type) }))
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    for (const { hash } of hashes) hash.update(chunk)
  }
  const indicators = hashes.map(({ type, hash }) => ({ type, value: hash.digest('hex') }))
  return { sha256: indicators[0]?.value ?? '', indicators, size }
}
