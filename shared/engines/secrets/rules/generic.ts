import type { Severity } from '../../../platform/severity.ts'
import {
  hasRealPassword,
  isClientKey,
  isCredential,
  isGenericPassword,
  isLogin,
  isPassword,
} from '../generic-values.ts'
import { isPlaceholder, isRandom } from '../plausibility.ts'
import { type Form, named, prefixed, type Rule, rule } from '../rule.ts'
import { LOGIN_AND_HOST } from './general.ts'

function generic(type: string, description: string, severity: Severity, ...forms: Form[]): Rule {
  return { ...rule(type, description, severity, ...forms), confidence: 'low' }
}

const QUOTED = /(?<=["'`“‘])[!#-&(-[\]-_a-~]{8,2000}(?=\\{0,3}["'`”’])/
/** Few signs that could start another assignment fit in it, so a line of assignments is still read once. */
const BARE = /[\w!#$%*+./?@^|~-]{1,2000}(?:[:=][\w!#$%*+./?@^|~-]{0,300}){0,3}(?<![.:])(?=[.:]?(?:$|[\s"'`\\,;&<)\]}]))/
/** In a `.env` file, every sign up to the end of the line belongs to the value. */
const REST_OF_LINE = /(?<=(?:^|\n)[A-Z_]{3,60}=)[^\s"'`]{8,200}(?<![;,)])(?=\r?\n|$)/
const VALUE = new RegExp([QUOTED, REST_OF_LINE, BARE].map(({ source }) => source).join('|'))
/** The second of two arguments, of which the first is a user's name. */
const SECOND_ARGUMENT = /\( ?["'][^\s"']{1,64}["'], ?["'][^\s"']{8,128}["']/

const afterLast = (signs: RegExp) => (text: string) => text.split(signs).findLast(Boolean) ?? ''
const hash = (prefixes: string[], body: RegExp): Form =>
  prefixed(prefixes, body, { isPlausible: (text) => !isPlaceholder(afterLast(/[$:}]/)(text)) })
const endsInPassword = (text: string) => isPassword(afterLast(/["']/)(text))

export const genericRules: Rule[] = [
  generic(
    'url_credentials',
    'Address with its password or token',
    'HIGH',
    prefixed('://', LOGIN_AND_HOST, { lead: /[a-z][a-z0-9+]{1,30}/, isPlausible: hasRealPassword }),
    // A Sentry DSN has this shape, and is public.
    prefixed('://', /[\w-]{20,200}(?::(?:x-oauth-basic|[xX])?)?@(?![\w.-]{0,80}sentry)[\w.-]{3,253}/, {
      lead: /https?/,
      isPlausible: (url) => isRandom(url.split(/\/\/|[:@]/)[2] ?? ''),
    }),
    prefixed('@tcp(', /[\w.-]{3,253}/, { lead: /[\w.-]{1,64}:[^\s"'`:/=]{8,128}/, isPlausible: hasRealPassword }),
    prefixed('jdbc:oracle:thin:', /\w{1,64}\/[^\s"'@]{8,128}@[\w./-]{3,253}/, {
      isPlausible: (url) => isPassword(url.split(/[/@]/)[1] ?? ''),
    }),
  ),
  generic(
    'authorization_header',
    'Credential in an Authorization header',
    'HIGH',
    named(['authorization', 'bearer'], VALUE, { fits: isCredential }),
  ),
  generic(
    'session_cookie',
    'Session in a Cookie header',
    'HIGH',
    named('sess', BARE, {
      lead: /[Cc]ookie["']?: [^\n]{0,300}/,
      fits: (value) => value.length >= 20 && isRandom(value),
    }),
  ),
  generic(
    'netrc_password',
    'Password in a netrc file',
    'HIGH',
    named('password', VALUE, { lead: /\blogin[ \t]{1,20}\S{1,100}\s{1,40}/, fits: isPassword }),
  ),
  generic(
    'login_password',
    'Password given to a command or a login call',
    'HIGH',
    prefixed([' -u ', ' --user '], /["']?[\w.@-]{1,64}:[^\s"'`]{8,200}/, {
      near: /curl|https?:\/\//,
      isPlausible: isLogin,
    }),
    prefixed(' -p', / ?[^\s"'`]{8,128}/, {
      near: /\b(?:mysql(?:dump|admin)? |docker login |sshpass )/,
      isPlausible: (text) => isPassword(text.slice(3).trim()) && !/:|^(?:ass|ort)/.test(text.slice(3)),
    }),
    // A line of .pgpass.
    prefixed(':5432:', /[\w*-]{1,63}:[\w.@*-]{1,63}:[^\s"'`]{8,128}/, {
      isPlausible: (line) => isPassword(afterLast(/:/)(line)),
    }),
    // A key given as the user's name, with no password.
    prefixed([' -u ', ' --user '], /["']?[\w-]{20,200}:[xX]?(?![^"'\s])/, {
      near: /curl|https?:\/\//,
      isPlausible: (text) => isRandom(afterLast(/[ "']/)(text)),
    }),
    prefixed(['Credential', 'Credentials', 'BasicAuth', 'basicAuth', 'basic_auth', 'auth=', 'login'], SECOND_ARGUMENT, {
      lead: /\w{0,40}/,
      isPlausible: endsInPassword,
    }),
    prefixed(['IDENTIFIED BY ', 'identified by ', 'ConvertTo-SecureString ', 'sshpass -p '], /["'][^\s"']{8,128}["']/, {
      isPlausible: endsInPassword,
    }),
  ),
  generic(
    'password_hash',
    'Password hash',
    'MEDIUM',
    hash(['$2a$', '$2b$', '$2x$', '$2y$'], /\d\d\$[./A-Za-z0-9]{53}/),
    hash(['$1$', '$apr1$'], /[./A-Za-z0-9]{1,8}\$[./A-Za-z0-9]{22}/),
    hash(['$5$', '$6$'], /(?:rounds=\d{4,9}\$)?[./A-Za-z0-9]{1,16}\$[./A-Za-z0-9]{43,86}/),
    hash(['$8$', '$9$'], /[./A-Za-z0-9]{14}\$[./A-Za-z0-9]{43}/),
    hash(['$P$', '$H$', '$S$'], /[./A-Za-z0-9]{31,52}/),
    hash(
      ['$y$', '$argon2', '$scrypt$', '$pbkdf2', 'pbkdf2_sha', 'pbkdf2:sha', 'scrypt:', 'SCRAM-SHA-256$'],
      /(?:[\w=,:./+-]{0,64}\$){1,4}[\w./+:=]{22,128}/,
    ),
    hash(['{SHA}', '{SSHA}', '{SSHA256}', '{SSHA512}'], /[A-Za-z0-9+/]{27,120}={0,2}/),
    hash(['$krb5tgs$', '$krb5asrep$'], /\d\d\$[^\s$]{1,100}(?:\$[^\s$]{1,100}){0,4}\$[0-9a-fA-F]{64,8000}/),
    // The empty LAN Manager hash, which precedes the NT hash in a dump of Windows accounts.
    hash([`${'aad3b435b51404ee'.repeat(2)}:`], /[0-9a-f]{32}/),
  ),
  generic(
    'generic_password',
    'Password assigned to a name',
    'MEDIUM',
    named(['pass', 'pwd', 'psw', '_pw'], VALUE, { fits: isGenericPassword }),
  ),
  generic(
    'generic_secret',
    "Random value assigned to a secret's name",
    'MEDIUM',
    named(['key', 'token', 'secret', 'auth', 'cred', '_api', '_pat'], VALUE, { fits: isCredential }),
    named('client', QUOTED, { fits: isClientKey }),
  ),
]
