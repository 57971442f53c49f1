/** What a name says of its value. A `key` or a bare `token` is as often something else, so its value must say more. */
export type NameKind = 'password' | 'secret' | 'vague'

/** What may follow the word that matters, as in `API_KEY_PROD` or `token2`. */
const SUFFIX =
  /(?:_?\d{1,3}|_(?:v\d|prod|production|live|dev|test|staging|old|new|value|str|string|b64|base64|base|hex|raw|plain)){1,3}$|(?<=key|token|secret)s$/
const PASSWORD = /(?:pass(?:wd|_?word|_?phrase)|(?:^|_|db|smtp|admin|user|ssh|store|key|require)(?:pass|pwd|psw)|_pw)$/
const SECRET =
  /(?:secret|credentials?|creds|authorization|bearer|(?:api|access|secret|private|priv|auth|app|client|consumer|master|admin|license|signing|encryption|subscription|account|service|shared)_?key|(?:api|access|auth|refresh|oauth|bot|private|secret|session|personal|bearer|security)_?token)$/
const VAGUE = /(?:key|token|(?:^|_)(?:auth|api|pat))$/
/** Keys and tokens that open nothing. */
const HARMLESS =
  /(?:^|_)(?:pub|public|publishable|site|anon|host|ssh|verify|verifying|cache|sort|partition|row|foreign|idempotency|object|s3|index|map|meta|hot|mon|i18n|translation|gpg|page|next|pagination|continuation|sync|csrf|xsrf|request|lifetime|cancel|cancellation|expected|example|fake|mock|dummy|invalid)_?(?:key_?)?(?:key|token)$/
/** The word that matters may come first, as in `API_KEY_ACME`. */
const LEADING = /(?:^|_)(?:secret|password|api_?key|token)_(?:[a-z]+_)?([a-z]+)$/
/** What follows it then must not be something about the secret. */
const ABOUT =
  /^(?:ids?|u?uid|[gs]id|name|arn|ur[il]|path|file|ref|type|hash|sha|md|digest|checksum|fingerprint|version|address|mint|account|program|contract|hex|bytes|prefix|format|pattern|regex|chars|alphabet|salt|header|field|label|title|key|token)$/
const EXTENSION = /^(?:[cm]?[jt]sx?|json|ya?ml|py|rb|go|rs|[ch]|java|php|md|txt|html|css|svg|png)$/

/** Of a name as `readAssignment` gives it. Null for one such as `key_id` or `public_key`. */
export function classifyName(name: string): NameKind | null {
  const stem = name.replace(SUFFIX, '')
  if (PASSWORD.test(stem)) return 'password'
  if (SECRET.test(stem)) return 'secret'
  if (VAGUE.test(stem)) return HARMLESS.test(stem) ? null : 'vague'
  const last = LEADING.exec(stem)?.[1]
  return last && !ABOUT.test(last) && !EXTENSION.test(last) ? 'vague' : null
}
