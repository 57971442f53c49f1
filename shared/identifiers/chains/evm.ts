import { keccak_256 } from '@noble/hashes/sha3.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import { InvalidValue } from '../invalid.ts'

/** In lower case. Only a mixed-case address carries a checksum (EIP-55). */
export function parseEvmAddress(text: string): string | null {
  if (!/^0x/i.test(text)) return null
  const digits = text.slice(2)
  if (!/^[\da-f]{40}$/i.test(digits)) throw new InvalidValue('must have 40 hexadecimal digits after 0x')
  const lower = digits.toLowerCase()
  if (digits !== lower && digits !== digits.toUpperCase() && digits !== toChecksumCase(lower)) {
    throw new InvalidValue('fails its EIP-55 checksum, so it was probably mistyped')
  }
  return `0x${lower}`
}

function toChecksumCase(digits: string): string {
  const hash = bytesToHex(keccak_256(utf8ToBytes(digits)))
  return digits.replace(/[a-f]/g, (letter, index: number) =>
    hash.charAt(index) >= '8' ? letter.toUpperCase() : letter,
  )
}
