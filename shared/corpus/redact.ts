// What is kept of a text that may hold a secret. Reducing a text that was already reduced changes nothing.
import { Buffer } from 'node:buffer'
import { rules } from '../engines/secrets/rules/index.ts'
import { scanText } from '../engines/secrets/scan.ts'
import { sha256Hex } from '../platform/vault.ts'

const MARK = 'redacted'
/** A shorter secret could be guessed from its hash, and no scanner tells it from a word. */
const SHORTEST_TOKEN = 16

/** `https://host/login:user:password`, the usual line of a stealer log, is also a valid URL. */
const LOGIN_LINE =
  /^[a-z]+:\/\/[^\s[/]+?(?:(?:\/\S*?)?[:|;][^\s:|;/@]+@[^\s:|;/]+[:|;].|\/[^\s?:|]*[:|][^\s:|/]+[:|]\S)/i
/** Other logs set the login off with a space. */
const SPACED_LOGIN_LINE = /^[^\s/]+\/\S*\s+[^\s:|/]+[:|]\S|%20[^\s%:|/@]+@[\w.-]+[:|]./
const USER_INFO = /(?<=:\/\/)[^\s/?#&=:]*(:[^\s/?#]*)?@/g
const EMAIL_AND_PASSWORD = /(?<=^|\s)[^\s@:/]+@[\w.-]+[:|;]\S+/g
/** The equals sign may be escaped, in a URL that is itself a parameter. */
const PARAMETER = /(?<=^|[\s?&;#]|%3F|%26)((?:[\w.[\]-]|%5[BD]){1,64})(=|%3D)([^\s&#]*)/gi
const PASSWORD_NAME =
  /(pass(word|wd|wort|phrase|code)|userpass|pwd|(^|[^a-z]|%5B)(pass|pw|psw|pin|otp|cvv|cvc))\d?(\]|%5D)?$/i
const TOKEN_NAME =
  /(token|secret|signature|credential|cookie|(api|access|auth|private)[_-]?key|sess(ion)?[_-]?id|(^|[^a-z]|%5B)(key|auth|authorization|jwt|sig|sid|session))(\]|%5D)?$/i

export function isLoginLine(text: string): boolean {
  return [LOGIN_LINE, SPACED_LOGIN_LINE].some((pattern) => pattern.test(text.slice(0, 2048)))
}

/** A URL, a reference or a label without logins, the values of secret parameters, and vendors' tokens. */
export function redactText(text: string): string {
  const plain = text
    .replace(/\b[a-z]{1,16}:\/\/\S+/gi, (url) => (isLoginLine(url) ? `${/^\w+:\/\/[\w.-]*/.exec(url)}/${MARK}` : url))
    .replace(USER_INFO, '')
    .replace(EMAIL_AND_PASSWORD, MARK)
  return redactKnownSecrets(redactParameters(plain))
}

function redactParameters(text: string, depth = 0): string {
  return text.replace(PARAMETER, (pair, name: string, equals: string, value: string) => {
    if (!value) return pair
    if (PASSWORD_NAME.test(name)) return name + equals + MARK
    if (TOKEN_NAME.test(name)) return name + equals + toStandIn(value)
    return depth < 8 ? name + equals + redactParameters(value, depth + 1) : pair
  })
}

/** The hash keeps two URLs apart that differ only in a token, so that listing one does not flag the other. */
function toStandIn(secret: string): string {
  if (new RegExp(`^${MARK}(-[0-9a-f]{16})?$`).test(secret)) return secret
  return secret.length < SHORTEST_TOKEN ? MARK : `${MARK}-${sha256Hex(secret).slice(0, 16)}`
}

function redactKnownSecrets(text: string): string {
  if (text.length < SHORTEST_TOKEN) return text
  // A guess would change URLs that hold no secret.
  const secrets = scanText(text).secrets.filter(({ confidence }) => confidence === 'high')
  return secrets.reduceRight((rest, { byteOffset, length }) => {
    const bytes = Buffer.from(rest)
    const secret = bytes.toString('utf8', byteOffset, byteOffset + length)
    // The stand-in of an earlier pass can look like a secret itself.
    if (secret.includes(MARK)) return rest
    // A webhook's whole address counts as the secret, and only its last part is one.
    const address = /^(https?:\/\/)?[a-z\d.-]+\.[a-z]+\/(.*\/)?(?=.)/.exec(secret)?.[0] ?? ''
    const standIn = toStandIn(secret.slice(address.length))
    return bytes.toString('utf8', 0, byteOffset) + address + standIn + bytes.toString('utf8', byteOffset + length)
  }, text)
}

/** Exports put a whole cookie, a bare value or a login in this column. Empty where no name can be told. */
export function toCookieName(text: string): string {
  const name = text.trim().split(/[=\t]/, 1)[0]?.trim() ?? ''
  const isBase64 = /^[\w-]{6,}==?$/.test(text.trim())
  if (isBase64 || !/^[\w.$-]{1,200}$/.test(name)) return ''
  const isValue = /(\d\D*){5}/.test(name) || name.split(/[_.-]/).some(looksRandom) || redactKnownSecrets(name) !== name
  // Some names end in a hash, as in `wordpress_logged_in_…`.
  return isValue ? (/^_*([a-z]{1,11}_)+/.exec(name)?.[0] ?? '') : name
}

function looksRandom(word: string): boolean {
  if (word.length < 12) return false
  const humps = word.match(/[a-z][A-Z]/g)?.length ?? 0
  return word.length > 32 || /\d.*\d/.test(word) || humps > word.length / 6
}

let publicPrefixes: Set<string> | undefined

/** The vendor's public prefix that the text starts with, such as `sk-ant-`. Anything else could be the secret. */
export function toPreview(text: string): string | undefined {
  publicPrefixes ??= new Set(
    rules
      .flatMap((rule) => rule.forms.flatMap((form) => (form.anchor === 'prefix' && !form.lead ? form.keywords : [])))
      .flatMap((prefix) => [prefix, ...prefix.matchAll(/[_-]/g).map(({ index }) => prefix.slice(0, index + 1))]),
  )
  for (let length = Math.min(text.length, 64); length > 0; length--) {
    const start = text.slice(0, length)
    // A prefix of letters alone, such as `pat`, also starts passwords.
    if (publicPrefixes.has(start) && (start === text || !/^[a-z]+$/.test(start))) return start
  }
  return undefined
}
