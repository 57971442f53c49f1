import { sha256 } from '@noble/hashes/sha2.js'
import { createBase58check, hex } from '@scure/base'
import { InvalidValue } from '../invalid.ts'

const base58check = createBase58check(sha256)
const MAINNET = 0x41

/** In base58, which is case-sensitive. The hex form that Tron's nodes use has no checksum. */
export function parseTronAddress(text: string): string | null {
  if (/^41[\da-f]{40}$/i.test(text)) return base58check.encode(hex.decode(text.toLowerCase()))
  if (!/^T[a-zA-Z\d]{33}$/.test(text)) return null
  if (!isSound(text)) throw new InvalidValue('fails its Tron checksum, so it was probably mistyped')
  return text
}

function isSound(address: string): boolean {
  try {
    return base58check.decode(address)[0] === MAINNET
  } catch {
    return false
  }
}
