import { Buffer } from 'node:buffer'
import { type Algorithm, chooseAlgorithm } from './algorithms.ts'
import { getKeyMaterial, type Jwk } from './jwk.ts'
import type { SignedMessage } from './message.ts'
import type { Signature } from './parse-signatures.ts'
import { Rejection } from './rejection.ts'
import { createSignatureBase } from './signature-base.ts'

export interface Proof {
  algorithm: string
  /** The text that the key signed. */
  base: string
}

const SHORTEST_MODULUS = 2048 / 8

/** The cryptography of RFC 9421, with no policy: it knows nothing of time, nonces or trust. Throws a `Rejection`. */
export async function verifySignature(message: SignedMessage, signature: Signature, jwk: Jwk): Promise<Proof> {
  const algorithm = chooseAlgorithm(jwk, signature.algorithm)
  const verify = await createVerifier(jwk, algorithm)
  for (const reading of listReadings(message, signature)) {
    const base = createSignatureBase(reading, signature)
    if (await verify(signature.bytes, Buffer.from(base))) return { algorithm: algorithm.name, base }
  }
  throw new Rejection('signature_invalid', 'The signature does not match the request and the key.')
}

/** Signers that follow Visa's sample differ on whether `@path` takes in the query. */
function listReadings(message: SignedMessage, { form }: Signature): SignedMessage[] {
  if (form === 'rfc9421' || 'status' in message || !message.query) return [message]
  return [message, { ...message, path: message.path + message.query }]
}

async function createVerifier(jwk: Jwk, { webCrypto, getSalts }: Algorithm) {
  const material = getKeyMaterial(jwk)
  const modulusBytes = Buffer.from(material.n ?? '', 'base64url').length
  if (jwk.kty === 'RSA' && modulusBytes < SHORTEST_MODULUS) {
    throw new Rejection('key_refused', 'The RSA key is shorter than 2048 bits.')
  }
  const key = await crypto.subtle.importKey('jwk', material, webCrypto, false, ['verify']).catch(() => {
    throw new Rejection('key_refused', 'The directory holds the key in a form that cannot be read.')
  })
  const variants = getSalts?.(modulusBytes).map((saltLength) => ({ ...webCrypto, saltLength })) ?? [webCrypto]
  return async (signature: Uint8Array, text: Uint8Array) => {
    // Some runtimes throw on a signature of the wrong length.
    const attempts = variants.map((variant) => crypto.subtle.verify(variant, key, signature, text).catch(() => false))
    return (await Promise.all(attempts)).includes(true)
  }
}
