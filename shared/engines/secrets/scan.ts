import { Buffer } from 'node:buffer'
import { describeRule, getFingerprint, type SecretType } from './describe.ts'
import { documentationKeys } from './documentation-keys.ts'
import { KeywordIndex } from './keywords.ts'
import { attemptMatch, createMatchers, type Matcher } from './matcher.ts'
import type { Confidence } from './rule.ts'
import { rules } from './rules/index.ts'

/** Where a secret is and what kind. It never holds the secret. */
export interface SecretMatch extends SecretType {
  confidence: Confidence
  fingerprint: string
  /** From 1. */
  line: number
  /** In UTF-8 bytes from the start of the text, a byte-order mark included. */
  byteOffset: number
  /** In UTF-8 bytes. */
  length: number
}

export interface Scan {
  /** In the order of the text. */
  secrets: SecretMatch[]
  /** Shaped like a token, but failing the checksum of its format: no vendor issued it. */
  badChecksums: SecretMatch[]
}

interface Span {
  matcher: Matcher
  start: number
  end: number
}

let index: KeywordIndex<Matcher> | undefined

/** Finds the secrets in a text, in time linear in its length. */
export function scanText(text: string): Scan {
  const scan: Scan = { secrets: [], badChecksums: [] }
  const at = { position: 0, line: 1, byteOffset: 0 }
  for (const { matcher, start, end } of findSpans(text)) {
    const secret = text.slice(start, end)
    const fingerprint = getFingerprint(secret)
    if (documentationKeys.has(fingerprint)) continue

    const passed = text.slice(at.position, start)
    at.position = start
    at.line += countLineBreaks(passed)
    at.byteOffset += Buffer.byteLength(passed)

    const { rule, form, keyword } = matcher
    const list = form.hasValidChecksum?.(secret) === false ? scan.badChecksums : scan.secrets
    const type = describeRule(rule, form.anchor === 'prefix' && !form.lead ? keyword : '')
    const place = { line: at.line, byteOffset: at.byteOffset, length: Buffer.byteLength(secret) }
    list.push({ ...type, confidence: rule.confidence, fingerprint, ...place })
  }
  return scan
}

/** What one bare token is, or null. The name that it was stored under helps with formats that have no prefix. */
export function classifyToken(token: string, name = ''): SecretMatch | null {
  return scanText(`${name}=${token.trim()}`).secrets[0] ?? null
}

function findSpans(text: string): Span[] {
  index ??= new KeywordIndex(rules.flatMap(createMatchers))
  const spans: Span[] = []
  const resumeAt = new Map<Matcher, number>()
  let taken = 0
  index.search(text, (matcher, position) => {
    if (position < taken || position < (resumeAt.get(matcher) ?? 0)) return
    const attempt = attemptMatch(matcher, text, position)
    if (!attempt) return
    const { start, end } = attempt
    if (start === null || start < taken) resumeAt.set(matcher, end)
    else {
      spans.push({ matcher, start, end })
      taken = end
    }
  })
  return spans
}

function countLineBreaks(text: string): number {
  let count = 0
  for (let found = text.indexOf('\n'); found !== -1; found = text.indexOf('\n', found + 1)) count++
  return count
}
