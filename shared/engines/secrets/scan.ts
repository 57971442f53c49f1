import { Buffer } from 'node:buffer'
import { describeRule, getFingerprint, hasPublicPrefix, type SecretType } from './describe.ts'
import { documentationKeys } from './documentation-keys.ts'
import type { Confidence } from './rule.ts'
import { findSpans } from './spans.ts'

/** Where a secret is and what kind. It never holds the secret. */
export interface SecretMatch extends SecretType {
  confidence: Confidence
  fingerprint: string
  /** From 1. */
  line: number
  /** In UTF-8 bytes from the start of the text, a byte-order mark included. */
  byteOffset: number
  /** In UTF-8 bytes. For a secret inside base64, the place and the length are those of its encoding. */
  length: number
}

export interface Scan {
  /** In the order of the text. */
  secrets: SecretMatch[]
  /** Shaped like a token, but failing the checksum of its format: no vendor issued it. */
  badChecksums: SecretMatch[]
}

/** Finds the secrets in a text, in time linear in its length. */
export function scanText(text: string): Scan {
  const scan: Scan = { secrets: [], badChecksums: [] }
  const at = { position: 0, line: 1, byteOffset: 0 }
  for (const { matcher, start, secret, length } of findSpans(text)) {
    const fingerprint = getFingerprint(secret)
    if (documentationKeys.has(fingerprint)) continue

    const passed = text.slice(at.position, start)
    at.position = start
    at.line += countLineBreaks(passed)
    at.byteOffset += Buffer.byteLength(passed)

    const { rule, form, keyword } = matcher
    const list = form.hasValidChecksum?.(secret) === false ? scan.badChecksums : scan.secrets
    const type = describeRule(rule, hasPublicPrefix(rule, form) ? keyword : '')
    const place = { line: at.line, byteOffset: at.byteOffset, length }
    list.push({ ...type, confidence: rule.confidence, fingerprint, ...place })
  }
  return scan
}

/** Which vendor's format one bare token has, or null. The name that it was stored under helps with formats that have no prefix. */
export function classifyToken(token: string, name = ''): SecretMatch | null {
  return scanText(`${name}=${token.trim()}`).secrets.find(({ confidence }) => confidence === 'high') ?? null
}

function countLineBreaks(text: string): number {
  let count = 0
  for (let found = text.indexOf('\n'); found !== -1; found = text.indexOf('\n', found + 1)) count++
  return count
}
