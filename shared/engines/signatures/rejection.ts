/** Every reason that a decision can give, with the decision that it forces. */
export const reasonDecisions = {
  signature_missing: 'reject',
  signature_malformed: 'reject',
  unsupported_tag: 'reject',
  parameter_missing: 'reject',
  component_not_covered: 'reject',
  component_missing: 'reject',
  signature_expired: 'reject',
  signature_not_yet_valid: 'reject',
  window_too_long: 'reject',
  directory_refused: 'reject',
  unknown_key: 'reject',
  key_refused: 'reject',
  test_key: 'reject',
  key_expired: 'reject',
  algorithm_mismatch: 'reject',
  signature_invalid: 'reject',
  content_digest_mismatch: 'reject',
  nonce_replayed: 'reject',
  intent_mismatch: 'reject',
  agent_in_corpus: 'reject',
  merchant_in_corpus: 'reject',
  wallet_in_corpus: 'reject',
  wallet_sanctioned: 'reject',
  directory_unavailable: 'review',
  untrusted_directory: 'review',
  body_not_checked: 'review',
  not_screened: 'review',
} as const

export type ReasonCode = keyof typeof reasonDecisions

export interface Reason {
  code: ReasonCode
  /** A sentence of ours. It never quotes the request. */
  message: string
}

/** Ends a verification: the request is not what a trusted agent signed. */
export class Rejection extends Error implements Reason {
  readonly code: ReasonCode

  constructor(code: ReasonCode, message: string) {
    super(message)
    this.code = code
  }
}
