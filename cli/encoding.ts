import { isAscii, isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'

/** A few accents do not tell one code page from another, so any other is left to `--encoding`. */
const CANDIDATES = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'cp1252']

/** The detector is large, and is loaded only for what is not plain UTF-8. */
const require = createRequire(import.meta.url)

/** The library's verdict, spelt as `TextDecoder` takes it. The encoding is null where the bytes look like no text. */
export function detectEncoding(bytes: Uint8Array): { encoding: string | null; mimeType: string | null } {
  if (isUtf8(bytes) && !bytes.includes(0)) return { encoding: isAscii(bytes) ? 'ascii' : 'utf-8', mimeType: null }
  const { getBOMEncoding }: typeof import('@exodus/bytes/encoding-lite.js') = require('@exodus/bytes/encoding-lite.js')
  const { chardet }: typeof import('jschardet') = require('jschardet')
  const { encoding, mimeType } = chardet.detect(bytes, { includeEncodings: CANDIDATES })
  const isMarked = encoding === 'UTF-16' || encoding === 'UTF-8-SIG'
  return { encoding: isMarked ? getBOMEncoding(bytes) : (encoding?.replace('16-', '16') ?? null), mimeType }
}
