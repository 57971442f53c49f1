import { Buffer } from 'node:buffer'
import { createHash } from 'node:crypto'
import * as z from 'zod'
import { SECOND } from '../../platform/time.ts'
import { Rejection } from './rejection.ts'

const text = z.string().max(2048).optional()
const time = z.number().optional().catch(undefined)

export const jwkSchema = z.object({
  kty: z.string(),
  kid: text,
  alg: text,
  use: text,
  crv: text,
  x: text,
  y: text,
  n: text,
  e: text,
  k: text,
  d: text,
  nbf: time,
  exp: time,
})
export type Jwk = z.infer<typeof jwkSchema>

/** The members that make up each type of key, in the order of RFC 7638. */
const MATERIAL = new Map<string, (keyof Jwk)[]>([
  ['OKP', ['crv', 'kty', 'x']],
  ['EC', ['crv', 'kty', 'x', 'y']],
  ['RSA', ['e', 'kty', 'n']],
  ['oct', ['k', 'kty']],
])

/** Thumbprints of the keys in RFC 9421, B.1, whose private halves are printed there. */
const TEST_KEYS = [
  'BHj8s0GPnMEQtkaULIM-PLgEhLBbuGUQ1vMxmBWZzEo',
  'oD0HwocPBSfpNy5W3bpJeyFGY_IQ_YpqxSjQ3Yd-CLA',
  'ydQXMtvbsOsZyFir-Y7A8t7fKEM1gbKPvyFkdpu4fvI',
  'poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U',
]

/** The key alone, with each number in its one proper spelling, so that a key cannot have two thumbprints. */
export function getKeyMaterial(jwk: Jwk): { kty: string } & Record<string, string> {
  const spell = (name: keyof Jwk) => {
    const value = String(jwk[name] ?? '')
    if (name === 'kty' || name === 'crv') return value
    const bytes = Buffer.from(value, 'base64url')
    const start = jwk.kty === 'RSA' ? bytes.findIndex((byte: number) => byte !== 0) : 0
    return bytes.subarray(start).toString('base64url')
  }
  return { ...Object.fromEntries((MATERIAL.get(jwk.kty) ?? []).map((name) => [name, spell(name)])), kty: jwk.kty }
}

/** RFC 7638, with SHA-256. */
export function getThumbprint(jwk: Jwk): string {
  return createHash('sha256')
    .update(JSON.stringify(getKeyMaterial(jwk)))
    .digest('base64url')
}

/** Refuses a published key that proves nothing about who signed, or is not in force. */
export function requireUsableKey(jwk: Jwk, now: number): void {
  if (TEST_KEYS.includes(getThumbprint(jwk))) {
    throw new Rejection('test_key', 'The key is one of the test keys of RFC 9421, with which anybody can sign.')
  }
  if (jwk.kty === 'oct' || jwk.d !== undefined) {
    throw new Rejection('key_refused', 'The directory publishes a secret key, with which anybody can sign.')
  }
  if (jwk.use && jwk.use !== 'sig') throw new Rejection('key_refused', 'The key is not meant for signatures.')
  // Some directories give these times in milliseconds.
  const toMs = (value: number) => (value < 1e11 ? value * SECOND : value)
  if ((jwk.nbf && toMs(jwk.nbf) > now) || (jwk.exp && toMs(jwk.exp) <= now)) {
    throw new Rejection('key_expired', 'The key has expired, or is not yet in force.')
  }
}
