import { createHash } from 'node:crypto'
import { type Fields, getField, parseDictionaryField } from './message.ts'
import type { Signature } from './parse-signatures.ts'
import { Rejection } from './rejection.ts'

/** `unchecked`: the signature vouches for a body, and we could not compare it. */
export type BodyState = 'signed' | 'unsigned' | 'unchecked'

/** The algorithms of RFC 9530 that are not deprecated. */
const HASHES = ['sha-256', 'sha-512']

/** A signature covers only the `Content-Digest` header, so the digest is computed again from the body. */
export function checkContentDigest(fields: Fields, signature: Signature, body: string | undefined): BodyState {
  const covered = signature.components.filter(({ name }) => name === 'content-digest')
  const text = getField(fields, 'content-digest')
  if (text === undefined || (body === undefined && covered.length === 0)) return 'unsigned'

  const digests = parseDictionaryField('Content-Digest', text)
  const known = HASHES.filter((name) => digests.has(name))
  const matches = known.every((name) => {
    const claimed = digests.get(name)?.[0]
    const actual = createHash(name.replace('-', '')).update(body ?? '')
    return claimed instanceof ArrayBuffer && actual.digest().equals(new Uint8Array(claimed))
  })
  if (!matches && body === undefined) return 'unchecked'
  if (!matches) throw new Rejection('content_digest_mismatch', 'The body does not match Content-Digest.')
  if (covered.length === 0) return 'unsigned'
  return known.some((name) => covered.some(({ member = name }) => member === name)) ? 'signed' : 'unchecked'
}
