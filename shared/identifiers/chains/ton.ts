import { base64url, hex } from '@scure/base'
import { InvalidValue } from '../invalid.ts'

const BOUNCEABLE = 0x11
const NON_BOUNCEABLE = 0x51
const TESTNET_ONLY = 0x80

/** The raw form, `workchain:hex`, which every user-friendly spelling of an account shares (TEP-2). */
export function parseTonAddress(text: string): string | null {
  if (/^(0|-1):[\da-f]{64}$/i.test(text)) return text.toLowerCase()
  if (!/^[\w+/-]{48}$/.test(text)) return null
  const bytes = base64url.decode(text.replaceAll('+', '-').replaceAll('/', '_'))
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const tag = view.getUint8(0) & ~TESTNET_ONLY
  const workchain = view.getInt8(1)
  if ((tag !== BOUNCEABLE && tag !== NON_BOUNCEABLE) || (workchain !== 0 && workchain !== -1)) return null
  if (view.getUint16(34) !== crc16(bytes.subarray(0, 34))) {
    throw new InvalidValue('fails its TON checksum, so it was probably mistyped')
  }
  return `${workchain}:${hex.encode(bytes.subarray(2, 34))}`
}

/** CRC-16/XMODEM. */
function crc16(bytes: Uint8Array): number {
  let crc = 0
  for (const byte of bytes) {
    crc ^= byte << 8
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff
  }
  return crc
}
