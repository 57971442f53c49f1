import { DAY, MINUTE, SECOND } from '../../platform/time.ts'
import type { Signature } from './parse-signatures.ts'
import { Rejection } from './rejection.ts'

/** What a protocol built on RFC 9421 asks of a signature. */
export interface Profile {
  name: 'visa-tap' | 'web-bot-auth'
  /** One name from each list must be covered. */
  covers: string[][]
  needsNonce: boolean
  longestWindowMs: number
}

export interface AgentSignature extends Signature {
  profile: Profile
  tag: string
  intent: 'browse' | 'pay'
}

export interface CurrentSignature extends AgentSignature {
  keyId: string
  /** Epoch ms. */
  expiresAt: number
}

const visaTap: Profile = {
  name: 'visa-tap',
  covers: [['@authority'], ['@path']],
  needsNonce: true,
  longestWindowMs: 8 * MINUTE,
}
const webBotAuth: Profile = {
  name: 'web-bot-auth',
  covers: [['@authority', '@target-uri'], ['signature-agent']],
  needsNonce: false,
  longestWindowMs: DAY,
}

/** In order of preference, where a request carries several signatures. */
const TAGS = [
  { tag: 'agent-payer-auth', profile: visaTap, intent: 'pay' },
  { tag: 'agent-browser-auth', profile: visaTap, intent: 'browse' },
  { tag: 'web-bot-auth', profile: webBotAuth, intent: 'browse' },
] as const

/** How far a signer's clock may run ahead of ours. */
const CLOCK_SKEW = 30 * SECOND

export function chooseAgentSignature(signatures: Signature[]): AgentSignature {
  for (const use of TAGS) {
    const signature = signatures.find(({ tag }) => tag === use.tag)
    if (!signature) continue
    if (signature.form === 'visa-sample' && use.profile !== visaTap) {
      throw new Rejection('signature_malformed', "The parameter keyId is accepted only under Visa's tags.")
    }
    return { ...signature, ...use }
  }
  throw new Rejection('unsupported_tag', `No signature is tagged ${TAGS.map(({ tag }) => tag).join(' or ')}.`)
}

/** Everything that can be refused before a key is fetched. */
export function applyProfile(signature: AgentSignature, now: number): CurrentSignature {
  const { profile, components, created, expires, keyId, nonce } = signature
  const lacking = (name: string) => new Rejection('parameter_missing', `The signature has no ${name} parameter.`)
  if (created === undefined) throw lacking('created')
  if (expires === undefined) throw lacking('expires')
  if (!keyId) throw lacking('keyid')
  if (profile.needsNonce && !nonce) throw lacking('nonce')

  const uncovered = profile.covers.find((names) => !components.some(({ name }) => names.includes(name)))
  if (uncovered) throw new Rejection('component_not_covered', `The signature must cover ${uncovered.join(' or ')}.`)

  const [createdAt, expiresAt] = [created * SECOND, expires * SECOND]
  if (expiresAt <= Math.max(now, createdAt)) throw new Rejection('signature_expired', 'The signature has expired.')
  if (createdAt > now + CLOCK_SKEW) {
    throw new Rejection('signature_not_yet_valid', 'The signature was created in the future.')
  }
  if (expiresAt - createdAt > profile.longestWindowMs) {
    const minutes = profile.longestWindowMs / MINUTE
    throw new Rejection('window_too_long', `The signature is valid for longer than ${minutes} minutes.`)
  }
  return { ...signature, keyId, expiresAt }
}
