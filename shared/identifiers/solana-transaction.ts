import { Buffer } from 'node:buffer'
import { base58 } from '@scure/base'
import { sha256Hex } from '../platform/vault.ts'

export interface SolanaTransaction {
  /** Names the transaction before and after its fee payer signs. */
  messageHash: string
  /** Every signature but the fee payer's, in hex. */
  signatures: string
  feePayer: string
  /** The first signer after the fee payer. */
  signer: string
  blockhash: string
}

const SIGNATURE_BYTES = 64
const KEY_BYTES = 32
const HEADER_BYTES = 3
/** Set in a message's first byte if that is a version, and in a length that goes on into a second byte. */
const HIGH_BIT = 0x80

/** Reads the outline of a legacy or version 0 transaction that has a fee payer and another signer. */
export function parseSolanaTransaction(base64: string): SolanaTransaction | null {
  const bytes = Buffer.from(base64, 'base64')
  const signatureCount = bytes[0] ?? 0
  const messageAt = 1 + signatureCount * SIGNATURE_BYTES
  const message = bytes.subarray(messageAt)
  const keysAt = ((message[0] ?? 0) & HIGH_BIT ? 1 : 0) + HEADER_BYTES + 1
  const keyCount = message[keysAt - 1] ?? 0
  if (signatureCount < 2 || keyCount < signatureCount || keyCount >= HIGH_BIT) return null
  if (message.length < keysAt + (keyCount + 1) * KEY_BYTES) return null

  const keyAt = (index: number) => base58.encode(message.subarray(keysAt + index * KEY_BYTES).subarray(0, KEY_BYTES))
  return {
    messageHash: sha256Hex(message),
    signatures: bytes.toString('hex', 1 + SIGNATURE_BYTES, messageAt),
    feePayer: keyAt(0),
    signer: keyAt(1),
    blockhash: keyAt(keyCount),
  }
}
