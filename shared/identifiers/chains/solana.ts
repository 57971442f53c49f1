import { base58 } from '@scure/base'

/** Any 32 bytes in base58: the format has no checksum, and program-derived addresses lie off the curve. */
export function parseSolanaAddress(text: string): string | null {
  return /^[1-9A-HJ-NP-Za-km-z]{32,44}$/.test(text) && base58.decode(text).length === 32 ? text : null
}
