import { Buffer } from 'node:buffer'
import type { Assignment } from './assignment.ts'
import { classifyName } from './names.ts'
import { getWordShare } from './randomness.ts'

const FILLER_WORDS = ['example', 'placeholder', 'redacted', 'changeme', 'sample', 'dummy', 'insert', 'replace', 'xxxxx']
/** In the three casings that people write. Any casing would also turn up by chance in real keys. */
const FILLER = new RegExp(
  [...FILLER_WORDS, 'your[_-]', 'fake[_-]', '[_-]here$']
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .join('|'),
)
/** Words joined as in `my-api-key` or `SOME_OTHER_SETTING`. */
const WORDS = /^(?:[a-z]{1,14}(?:[_.-][a-z]{1,14})+|[A-Z]{1,14}(?:[_.-][A-Z]{1,14})+)$/

/** Whether the variable part of a token was typed by a person rather than drawn at random. */
export function isPlaceholder(body: string): boolean {
  if (FILLER.test(body) || WORDS.test(body) || new Set(body).size < 6 || body.includes('00000000-0000')) return true
  let predictable = 0
  for (let index = 1; index < body.length; index++) {
    const step = body.charCodeAt(index) - body.charCodeAt(index - 1)
    if (step === 0 || step === 1) predictable++
  }
  return predictable > 0.65 * body.length
}

/** Whether a value was drawn at random, and is no placeholder, number or identifier such as `config.apiKey`. */
export function isRandom(value: string): boolean {
  if (!/[a-z]/i.test(value) || isPlaceholder(value)) return false
  return getWordShare(value) < (/\d/.test(value) ? 0.6 : 0.45)
}

/** For a value of the shape that a vendor issues, under a name that holds the vendor's. */
export function isVendorSecret(value: string, { name }: Assignment, vendor: string): boolean {
  // The vendor may come last, as in `API_KEY_DATADOG`.
  const kind =
    classifyName(name) ?? (name.endsWith(`_${vendor}`) ? classifyName(name.slice(0, -vendor.length - 1)) : null)
  return kind !== null && isRandom(value)
}

/** A PEM block that holds key material, not code that mentions the two marker lines. */
export function holdsKeyMaterial(block: string): boolean {
  const material = block.match(/[A-Za-z0-9+/]{40,}/g)?.join('') ?? ''
  return material.length > 0.3 * block.length && !block.includes('...') && new Set(material).size > 20
}

export function isSignedJwt(token: string): boolean {
  const [header = '', , signature = ''] = token.split('.')
  return /"alg"\s*:\s*"(?!none")/.test(Buffer.from(header, 'base64url').toString()) && !isPlaceholder(signature)
}
