import { sha256 } from '@noble/hashes/sha2.js'
import { bech32, bech32m, createBase58check } from '@scure/base'
import { InvalidValue } from '../invalid.ts'

const P2PKH = 0x00
const P2SH = 0x05

/** A mainnet address: bech32 in lower case, base58 as it is. */
export function parseBitcoinAddress(text: string): string | null {
  const isSegwit = /^bc1[a-z\d]{8,87}$/i.test(text)
  if (!isSegwit && !/^[13][a-z\d]{25,34}$/i.test(text)) return null
  const address = isSegwit ? text.toLowerCase() : text
  if (!(isSegwit ? isSoundSegwit(address) : isSoundLegacy(address))) {
    throw new InvalidValue('fails its Bitcoin checksum, so it was probably mistyped')
  }
  return address
}

/** Witness version 0 is bech32 (BIP 173); later versions are bech32m (BIP 350). */
function isSoundSegwit(address: string): boolean {
  const coder = address.startsWith('bc1q') ? bech32 : bech32m
  const decoded = coder.decodeUnsafe(address)
  if (decoded?.prefix !== 'bc') return false
  const [version, ...words] = decoded.words
  const program = coder.fromWordsUnsafe(words)
  if (version === undefined || version > 16 || !program) return false
  return version === 0 ? [20, 32].includes(program.length) : program.length >= 2 && program.length <= 40
}

function isSoundLegacy(address: string): boolean {
  try {
    const bytes = createBase58check(sha256).decode(address)
    return bytes.length === 21 && (bytes[0] === P2PKH || bytes[0] === P2SH)
  } catch {
    return false
  }
}
