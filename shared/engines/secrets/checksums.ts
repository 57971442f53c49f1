import { crc32 } from 'node:zlib'
import { bech32 } from '@scure/base'

const BASE62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'

/** GitHub and npm: the last six characters are the CRC-32 of the thirty before them, in base 62. */
export function hasBase62Crc(token: string): boolean {
  const stated = [...token.slice(-6)].reduce((sum, digit) => sum * 62 + BASE62.indexOf(digit), 0)
  return stated === crc32(token.slice(-36, -6))
}

/** GitLab's routable tokens end in the CRC-32 of the rest, as seven digits in base 36. */
export function hasBase36Crc(token: string): boolean {
  return Number.parseInt(token.slice(-7), 36) === crc32(token.slice(0, -7))
}

/** Grafana: after the last underscore comes the CRC-32 of what precedes it, in little-endian hex. */
export function hasLittleEndianCrc(token: string): boolean {
  const bytes = token.slice(-8).match(/../g) ?? []
  return Number.parseInt(bytes.reverse().join(''), 16) === crc32(token.slice(0, -9))
}

export function hasBech32Checksum(token: string): boolean {
  return Boolean(bech32.decodeUnsafe(token))
}
