// What the generic rules take for a secret. No format helps them, so most of this says what else a value may be.
import type { Assignment } from './assignment.ts'
import { classifyName } from './names.ts'
import { isPlaceholder, isRandom } from './plausibility.ts'
import { getWordShare } from './randomness.ts'

/** What stands for a value that is kept elsewhere. */
const REFERENCES = [
  // A variable, or a YAML anchor.
  /^[$%@#:!&*]\{?[A-Za-z_][a-z_.]*\d{0,2}[}%]?$|^[$%@][A-Z_][A-Z0-9_]*%?$|^\$(?:\(|env:)/,
  /^(?:self|this|var|local|process|os|config|settings|secrets)\./,
  // A template, a pattern, or a value that was cut or masked.
  /^\^?[<{[(]|^&#|[$#]\{|\{\{|\{\w*\}|%\(\w*\)s|%s\b|\.\.\.|\*\*\*/,
  // A path, an address or an entry in a secret store.
  /^(?:[~.]{1,2}\/|\/[a-z.]{2,20}\/|[A-Z]:[\\/]|[a-z][a-z0-9+]*:\/\/|(?:arn|urn|vault|env|file|data|ref|ssm):|ENC[[(])/,
  /\.(?:pem|key|crt|p12|pfx|json|ya?ml|txt|png|jpe?g|[cm]?js)$|^(?:com|org|io)\.[a-z]+\./,
]
/** Random, and public by design: digests, publishable and public keys, and numbers such as a blockchain address. */
const PUBLIC =
  /^(?:sha\d{1,3}[-:]|md5[-:]|pk(?:[.-]|_live|_test)|phc_|pub(?:key)?[_-]|ssh-|AAAA[BCE]|0x(?:[0-9a-fA-F]{1,63}|[0-9a-fA-F]{65,})U?L{0,2}$)/
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i
/** What a value without quotes looks like when it is code. */
const CODE = [
  /^[A-Za-z_$][\w$]{0,11}(?:(?:\.|::)[A-Za-z_$][\w$]{0,11})+$(?<!\d[A-Za-z]+\d\w*)/,
  /[=!]=[^=]|\|\||\?[\w$]*\.[^:]*:|^[A-Za-z_$][\w$]{0,2}[?:=+|]/,
]
const NAME_PART = /^(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,14})\d{0,5}(?:[A-Z]?[a-z]{0,14}|[A-Z]{0,5})\d{0,3}$/
/** Fingers that ran along the keyboard. */
const MASHED = /sdf|sdk[fj]|asd[fk]|lkj|jkl|qwer/
const STOCK_PASSWORD =
  /pass(?:[w_-]|phrase|\d|$)|[s5$]{2}w[o0]?r?d|s[e3]cr[e3]t|pwd|^(?:my)?(?:test|admin|root|user|guest|demo|postgres|mysql|foo|qwerty|hunter2|letmein)|1234|abc123/i

const isReference = (value: string): boolean => REFERENCES.some((pattern) => pattern.test(value))

/** An expression, or a name of several parts such as `OBJ_pkcs9`. */
function isCode(value: string, isQuoted: boolean): boolean {
  if (!isQuoted && CODE.some((pattern) => pattern.test(value))) return true
  if (/^[A-Za-z_$][\w$.]*(?:Key|Token|Secret|Password)\d*$/.test(value)) return true
  const parts = value.split(getWordShare(value) > 0.25 ? /[_.-]/ : /[_.]/)
  return parts.length > (isQuoted ? 2 : 1) && parts.every((part) => NAME_PART.test(part))
}

/** For a value under a name that says it is a secret. The less sure the name and the joint, the more it must say. */
export function isGenericSecret(value: string, { name, isQuoted, isLoose }: Assignment): boolean {
  const hasDigit = /\d/.test(value)
  if (value.length < (isLoose || !hasDigit ? 16 : 12)) return false
  const kind = classifyName(name)
  if (kind === null || isReference(value) || PUBLIC.test(value) || isCode(value, isQuoted)) return false
  // Words may say whose token it is, as in `acme_personal_token_…`.
  const drawn = /^(?:[a-z]{2,16}[_-]){2,6}([A-Za-z0-9]{16,})$/.exec(value)?.[1] ?? value
  if (isPlaceholder(value) || !isRandom(drawn) || (value.length < 24 && MASHED.test(value))) return false
  if (kind !== 'vague') return true
  // Hashes on a blockchain are as long as its private keys.
  if (value.startsWith('0x')) return false
  // Alone, `key` and `token` name the ids in every table and list.
  if (!name.includes('_') && (UUID.test(value) || (isLoose && name !== 'token'))) return false
  return value.length >= (name === 'key' || !hasDigit ? 20 : 16) && getWordShare(drawn) < (hasDigit ? 0.45 : 0.3)
}

/** The key that a vendor's client takes as its first argument, as in `new AcmeClient("…")`. */
export function isClientKey(value: string, assignment: Assignment): boolean {
  const isCall = assignment.isQuoted && assignment.isLoose && assignment.name.endsWith('client')
  return isCall && value.length >= 20 && isGenericSecret(value, { ...assignment, name: 'token' })
}

/** As `isGenericSecret`, but `user:password` is judged by the password. */
export function isCredential(value: string, assignment: Assignment): boolean {
  const takesLogin = /(?:^|_)(?:auth|authorization|credentials?|creds)$/.test(assignment.name)
  return takesLogin && /^[\w.@-]*:[^:/]+$/.test(value) ? isLogin(value) : isGenericSecret(value, assignment)
}

/** People choose passwords, so one need not be random: a digit among its letters will do. */
export function isPassword(value: string): boolean {
  if (value.length < 8 || isReference(value) || STOCK_PASSWORD.test(value) || isPlaceholder(value)) return false
  return /\d/.test(value) ? /[a-z]/i.test(value) : value.length >= 12 && isRandom(value)
}

export function isGenericPassword(value: string, assignment: Assignment): boolean {
  const { name, isQuoted, isLoose } = assignment
  const kind = classifyName(name)
  if (kind === 'vague' && /password/.test(name)) return isGenericSecret(value, assignment)
  if (kind !== 'password' || !isPassword(value) || isCode(value, isQuoted)) return false
  // "Pass" is also a verb.
  if (isLoose) return name !== 'pass' && /\d/.test(value) && isRandom(value)
  // Without quotes, `hashed2` is a variable.
  return isQuoted || isRandom(value) || /^[A-Z][a-z]+\d{2}|[!@#$%^]/.test(value)
}

/** Whether `user:password` holds a real password. */
export function isLogin(login: string): boolean {
  return /^[^:]*:(?!\/\/)/.test(login) && isPassword(login.slice(login.indexOf(':') + 1))
}

/** An address whose password is neither a stock word nor for a server on the same machine. */
export function hasRealPassword(url: string): boolean {
  const [, login = '', host = ''] = /^(?:[^/]*\/\/)?(.+)@(?:tcp\()?([^@]+)$/.exec(url) ?? []
  return !/^(?:localhost|127\.|0\.0\.0\.0)/.test(host) && isLogin(login)
}
