import { Buffer } from 'node:buffer'

const FILLER_WORDS = ['example', 'placeholder', 'redacted', 'changeme', 'sample', 'dummy', 'insert', 'replace', 'xxxxx']
/** In the three casings that people write. Any casing would also turn up by chance in real keys. */
const FILLER = new RegExp(
  [...FILLER_WORDS, 'your[_-]', 'fake[_-]', '[_-]here$']
    .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
    .join('|'),
)
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
/** Words joined as in `my-api-key` or `SOME_OTHER_SETTING`. */
const WORDS = /^(?:[a-z]{1,14}(?:[_.-][a-z]{1,14})+|[A-Z]{1,14}(?:[_.-][A-Z]{1,14})+)$/

/** Whether the variable part of a token was typed by a person rather than drawn at random. */
export function isPlaceholder(body: string): boolean {
  if (FILLER.test(body) || WORDS.test(body) || new Set(body).size < 6) return true
  let predictable = 0
  for (let index = 1; index < body.length; index++) {
    const step = body.charCodeAt(index) - body.charCodeAt(index - 1)
    if (step === 0 || step === 1) predictable++
  }
  return predictable > 0.65 * body.length
}

/** A value known only by its name needs more: an identifier such as `config.apiKey` or a UUID is no secret. */
export function isPlausibleValue(value: string): boolean {
  const isMixed = /\d/.test(value) ? /[a-z]/i.test(value) : (value.match(/[A-Z]/g)?.length ?? 0) > 0.3 * value.length
  return isMixed && !UUID.test(value) && !isPlaceholder(value)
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

/** A connection string whose password is neither a stock word nor for a server on the same machine. */
export function hasRealPassword(url: string): boolean {
  const [, password = '', host = ''] = /^[^:]+:\/\/[^:]*:([^@]+)@(.+)$/.exec(url) ?? []
  const isStock = /pass(?:w|\d|$)|ssw[o0]rd|secret|^(?:test|admin|root|user|postgres)/i.test(password)
  return !isStock && !/^(?:localhost|127\.|0\.0\.0\.0)/.test(host) && isPlausibleValue(password)
}
