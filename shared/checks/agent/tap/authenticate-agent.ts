import { type BodyState, checkContentDigest } from '../../../engines/signatures/content-digest.ts'
import { isTrustedDirectory } from '../../../engines/signatures/directories.ts'
import { getThumbprint, type Jwk, requireUsableKey } from '../../../engines/signatures/jwk.ts'
import type { SignedRequest } from '../../../engines/signatures/message.ts'
import type { CurrentSignature } from '../../../engines/signatures/profiles.ts'
import { Rejection } from '../../../engines/signatures/rejection.ts'
import { type Proof, verifySignature } from '../../../engines/signatures/verify-signature.ts'
import { findPublishedKey } from '../../../providers/key-directory.ts'
import type { Reading } from '../../../verdicts/reading.ts'
import type { CheckContext } from '../../check.ts'

export interface KeySearch {
  found: { jwk: Jwk; directory: string } | null
  readings: Reading<unknown>[]
}

export interface Agent extends Proof {
  directory: string
  isTrusted: boolean
  thumbprint: string
  body: BodyState
}

/** Asks each directory in turn. A key is known only together with the directory that publishes it. */
export async function findAgentKey(
  context: CheckContext<'NONCES'>,
  directories: string[],
  { keyId, profile }: CurrentSignature,
): Promise<KeySearch> {
  const isWanted = (jwk: Jwk) => (profile.name === 'visa-tap' && jwk.kid === keyId) || getThumbprint(jwk) === keyId
  const readings: Reading<unknown>[] = []
  for (const directory of directories) {
    const reading = await findPublishedKey(context, directory, isWanted)
    if (reading.ok && reading.value) return { found: { jwk: reading.value, directory }, readings: [reading] }
    readings.push(reading)
  }
  return { found: null, readings }
}

/** Who signed the request, and what of it; null where a directory that may hold the key could not be read. */
export async function authenticateAgent(
  { settings }: CheckContext,
  request: SignedRequest & { body: string | undefined },
  signature: CurrentSignature,
  { found, readings }: KeySearch,
): Promise<Agent | null> {
  if (!found && readings.some((reading) => !reading.ok)) return null
  if (!found) throw new Rejection('unknown_key', 'No directory holds a key with the id that the signature names.')
  const { jwk, directory } = found
  requireUsableKey(jwk, Date.now())
  return {
    ...(await verifySignature(request, signature, jwk)),
    directory,
    isTrusted: isTrustedDirectory(directory, settings),
    thumbprint: getThumbprint(jwk),
    body: checkContentDigest(request.fields, signature, request.body),
  }
}
