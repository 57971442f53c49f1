/** What a name says of its value. A `key` or a bare `token` is as often something else, so its value must say more. */
export type NameKind = 'password' | 'secret' | 'vague'

/** What may follow the word that matters, as in `API_KEY_PROD` or `token2`. */
const SUFFIX =
  /(?:_?\d{1,3}|_(?:v\d|prod|production|live|dev|test|staging|old|new|value|str|string|b64|base64|base|hex|raw|plain)){1,3}$/
const PASSWORD = /(?:pass(?:wd|_?word|_?phrase)|(?:^|_|db|smtp|admin|user|ssh|store|key|require)(?:pass|pwd|psw))$/
const SECRET =
  /(?:secret|credentials?|creds|authorization|bearer|(?:api|access|secret|private|priv|auth|app|client|consumer|master|admin|license|signing|encryption|subscription|account|service|shared)_?key|(?:api|access|auth|refresh|oauth|bot|private|secret|session|personal|bearer|security)_?token)$/
const VAGUE = /(?:key|token|(?:^|_)(?:auth|api|pat))$/
/** Keys and tokens that open nothing. */
const HARMLESS =
  /(?:^|_)(?:pub|public|publishable|site|anon|host|ssh|verify|verifying|cache|sort|partition|row|foreign|idempotency|object|s3|index|map|meta|hot|mon|i18n|translation|gpg|page|next|pagination|continuation|sync|csrf|xsrf|request|lifetime|cancel|cancellation|expected|example|fake|mock|dummy|invalid)_?(?:key_?)?(?:key|token)$/

/** Of a name as `readAssignment` gives it. Null for one such as `key_id` or `public_key`. */
export function classifyName(name: string): NameKind | null {
  const stem = name.replace(SUFFIX, '')
  if (PASSWORD.test(stem)) return 'password'
  if (SECRET.test(stem)) return 'secret'
  return VAGUE.test(stem) && !HARMLESS.test(stem) ? 'vague' : null
}
