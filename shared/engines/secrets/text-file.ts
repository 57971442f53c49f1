import { Buffer } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { isBinaryFileSync } from 'isbinaryfile'

export type VisitFile = (path: string, text: string) => void

const JUDGED_CHARACTERS = 512

/**
 * UTF-16 by its byte-order mark, or else UTF-8, which also keeps every ASCII secret of a file in a code page. Empty
 * for binary data. The command line's detector is not used here: its models would take a fifth of a Worker's memory.
 */
export function decodeText(bytes: Uint8Array): string {
  const text = legacyHookDecode(bytes)
  // The text is judged and not the bytes, since a code page's letters would count as binary.
  return isBinaryFileSync(Buffer.from(text.slice(0, JUDGED_CHARACTERS))) ? '' : text
}
