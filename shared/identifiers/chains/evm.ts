import { isAddress } from 'viem/utils'
import { InvalidValue } from '../invalid.ts'

/** In lower case. Only a mixed-case address carries a checksum (EIP-55). */
export function parseEvmAddress(text: string): string | null {
  if (!/^0x/i.test(text)) return null
  const digits = text.slice(2)
  if (!/^[\da-f]{40}$/i.test(digits)) throw new InvalidValue('must have 40 hexadecimal digits after 0x')
  if (digits !== digits.toUpperCase() && !isAddress(`0x${digits}`)) {
    throw new InvalidValue('fails its EIP-55 checksum, so it was probably mistyped')
  }
  return `0x${digits.toLowerCase()}`
}
