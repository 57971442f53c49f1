import { hasBech32Checksum } from '../checksums.ts'
import { hasRealPassword } from '../generic-values.ts'
import { holdsKeyMaterial, isSignedJwt } from '../plausibility.ts'
import { type Form, named, prefixed, type Rule, rule } from '../rule.ts'

// Neither can run past another marker line, so a text full of markers is still read once.
const PEM = /(?:[A-Z0-9]{2,9} )?PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!--)){48,16000}-----END [A-Z0-9 ]{11,30}-----/
const CUT_OFF_PEM =
  /(?:[A-Z0-9]{2,9} )?PRIVATE KEY-----(?![^-.]{0,16000}\.\.\.)(?:(?:\s|\\[rn]){1,20}[A-Za-z0-9+/]{60,4000}){1,200}/

const KEY_OF_32_BYTES = /[A-Za-z0-9+/]{43}=/

export const LOGIN_AND_HOST: RegExp = /[\w.%+@-]{0,64}:[^\s/"'`<>{}\\]{8,128}@[\w.-]{2,253}/
const AFTER_DRIVER = new RegExp(`\\w{1,20}://${LOGIN_AND_HOST.source}`)

/** A scheme may name a driver, as in `postgresql+psycopg2://`. */
function connection(...schemes: string[]): Form[] {
  const withEnding = (ending: string, body: RegExp) =>
    prefixed(
      schemes.map((scheme) => scheme + ending),
      body,
      { isPlausible: hasRealPassword },
    )
  return [withEnding('://', LOGIN_AND_HOST), withEnding('+', AFTER_DRIVER)]
}

export const generalRules: Rule[] = [
  rule(
    'private_key',
    'Private key',
    'CRITICAL',
    ...[PEM, CUT_OFF_PEM].map((body) => prefixed('-----BEGIN ', body, { isPlausible: holdsKeyMaterial })),
    prefixed('---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----', /(?:[^-]|-(?!--)){48,16000}(?=---- END)/, {
      isPlausible: holdsKeyMaterial,
    }),
    prefixed('"d":', / ?"[\w-]{43,700}"/, { lead: /(?<="kty"[^{}]{1,1000})/ }),
    prefixed('<D>', /[A-Za-z0-9+/]{80,700}={0,2}(?=<\/D>)/),
    prefixed('Private-Lines: ', /\d{1,3}(?:(?:\s|\\[rn]){1,20}[A-Za-z0-9+/=]{40,64}){1,100}/),
  ),
  rule(
    'age_secret_key',
    'age secret key',
    'CRITICAL',
    prefixed('AGE-SECRET-KEY-1', /[A-Z0-9]{58}/, { hasValidChecksum: hasBech32Checksum }),
  ),
  rule(
    'jwt_token',
    'Signed JSON Web Token',
    'MEDIUM',
    prefixed('eyJ', /[\w-]{10,2000}\.ey[\w-]{8,8000}\.[\w-]{20,1400}/, { isPlausible: isSignedJwt }),
  ),
  rule('postgres_url', 'PostgreSQL address with its password', 'CRITICAL', ...connection('postgres', 'postgresql')),
  rule('mysql_url', 'MySQL address with its password', 'CRITICAL', ...connection('mysql', 'mysql2', 'mariadb')),
  rule('mongodb_url', 'MongoDB address with its password', 'CRITICAL', ...connection('mongodb', 'mongodb+srv')),
  rule('redis_url', 'Redis address with its password', 'HIGH', ...connection('redis', 'rediss')),
  rule('amqp_url', 'Message broker address with its password', 'HIGH', ...connection('amqp', 'amqps')),
  rule('mssql_url', 'SQL Server address with its password', 'CRITICAL', ...connection('mssql', 'sqlserver')),
  rule(
    'wireguard_key',
    'WireGuard private or preshared key',
    'HIGH',
    named(['wireguard', 'presharedkey'], KEY_OF_32_BYTES),
    named('privatekey', KEY_OF_32_BYTES, { lead: /\[Interface\][^[]{1,400}/ }),
  ),
  rule(
    'openvpn_static_key',
    'OpenVPN static key',
    'HIGH',
    prefixed('-----BEGIN OpenVPN Static key V1-----', /(?:\s{1,20}[0-9a-f]{32}){16}/),
  ),
  rule(
    'bip32_private_key',
    'Extended private key of a wallet',
    'CRITICAL',
    prefixed(['xprv', 'yprv', 'zprv'], /[1-9A-HJ-NP-Za-km-z]{107}/),
  ),
  rule('nostr_secret_key', 'Nostr secret key', 'HIGH', prefixed('nsec1', /[a-z0-9]{58}/)),
  rule('laravel_app_key', 'Laravel application key', 'HIGH', named('app_key', /base64:[A-Za-z0-9+/]{43}=/)),
  rule(
    'rails_secret',
    'Rails secret key base or master key',
    'HIGH',
    named('secret_key_base', /[0-9a-f]{128}/),
    named('rails_master', /[0-9a-f]{32}/),
  ),
  rule(
    'otp_seed',
    'Seed of one-time passwords',
    'HIGH',
    prefixed('otpauth://', /[^\s"'?]{1,200}\?(?:[^\s"'&]{1,100}&){0,5}secret=[A-Z2-7]{26,104}/),
  ),
  rule('redshank_key', 'Redshank API key', 'HIGH', prefixed('rs_live_', /[0-9a-f]{32}/)),
]
