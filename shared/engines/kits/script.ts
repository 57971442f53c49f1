import { Buffer } from 'node:buffer'
import { isDropService } from './endpoints.ts'
import { readTokens, type Token } from './script-tokens.ts'
import { SCRIPT_WORDS } from './vocabulary.ts'

export interface Script {
  /** Its tokens, with every literal and every name of the author's choosing reduced to its kind. */
  shape: string[]
  /** Addresses to which it may send data, as written. */
  targets: string[]
}

const LONGEST_SHAPE = 20_000
const MOST_TARGETS = 100
const LONGEST_TARGET = 4096

const SENDERS = /^(fetch|XMLHttpRequest|ajax|axios|post|sendBeacon|WebSocket|Image|action)$/
/** These two are tested on the shape of the tokens just before a string. */
const BEFORE_REQUEST = /\b(fetch \(|post \(|sendBeacon \(|url :|open \( string ,|action =)$/
const BEFORE_REDIRECT = /\b(location =|href =|replace \(|assign \(|window \. open \()$/
const NOT_AN_ENDPOINT = /^[^?]*\.(js|css|png|jpe?g|svg|ico|woff2?)(\?|$)|^https?:\/\/www\.w3\.org\//i

/** Reads JavaScript without running it. */
export function readScript(code: string): Script {
  const shape: string[] = []
  const recent: string[] = []
  const certain = new Set<string>()
  const possible = new Set<string>()
  let sends = false

  for (const token of readTokens(code)) {
    if (token.kind === 'word') sends ||= SENDERS.test(token.text)
    if (token.kind === 'string' && token.text.length > 1) {
      const text = decodeString(token.text.slice(0, LONGEST_TARGET))
      const before = recent.join(' ')
      const isCertain = isDropService(text) || (BEFORE_REQUEST.test(before) && /^\S*[/.]\S+$/.test(text))
      const targets = isCertain ? certain : couldBeTarget(text, before) ? possible : null
      if (targets && targets.size < MOST_TARGETS) targets.add(text)
    }
    const kept = generalise(token)
    if (shape.length < LONGEST_SHAPE) shape.push(kept)
    if (recent.push(kept) > 4) recent.shift()
  }
  return { shape, targets: [...certain, ...(sends ? possible : [])] }
}

function generalise({ kind, text }: Token): string {
  return kind === 'mark' || (kind === 'word' && SCRIPT_WORDS.has(text)) ? text : kind
}

function couldBeTarget(text: string, before: string): boolean {
  return (
    /^(https?|wss?):\/\/\S|^[\w./-]+\.php(\?|$)/i.test(text) &&
    !NOT_AN_ENDPOINT.test(text) &&
    !BEFORE_REDIRECT.test(before)
  )
}

/** Undoes escapes, and the base64 of anything that starts with `http`. */
function decodeString(written: string): string {
  const text = written.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/gi, (_, byte, unit, char) =>
    char === undefined ? String.fromCharCode(Number.parseInt(byte ?? unit, 16)) : char,
  )
  return text.startsWith('aHR0c') ? Buffer.from(text, 'base64').toString() : text.trim()
}
