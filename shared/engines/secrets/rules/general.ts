import { hasBech32Checksum } from '../checksums.ts'
import { hasRealPassword, holdsKeyMaterial, isSignedJwt } from '../plausibility.ts'
import { type Form, prefixed, type Rule, rule } from '../rule.ts'

// Neither can run past another marker line, so a text full of markers is still read once.
const PEM = /(?:[A-Z0-9]{2,9} )?PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!--)){48,16000}-----END [A-Z0-9 ]{11,30}-----/
const CUT_OFF_PEM =
  /(?:[A-Z0-9]{2,9} )?PRIVATE KEY-----(?![^-.]{0,16000}\.\.\.)(?:(?:\s|\\[rn]){1,20}[A-Za-z0-9+/]{60,4000}){1,200}/

function connection(...schemes: string[]): Form {
  const credentials = /[\w.%-]{0,64}:[^\s@/"'`<>{}$\\]{8,128}@[\w.-]{3,253}/
  return prefixed(
    schemes.map((scheme) => `${scheme}://`),
    credentials,
    { isPlausible: hasRealPassword },
  )
}

export const generalRules: Rule[] = [
  rule(
    'private_key',
    'Private key',
    'CRITICAL',
    ...[PEM, CUT_OFF_PEM].map((body) => prefixed('-----BEGIN ', body, { isPlausible: holdsKeyMaterial })),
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
  rule('postgres_url', 'PostgreSQL address with its password', 'CRITICAL', connection('postgres', 'postgresql')),
  rule('mysql_url', 'MySQL address with its password', 'CRITICAL', connection('mysql', 'mariadb')),
  rule('mongodb_url', 'MongoDB address with its password', 'CRITICAL', connection('mongodb', 'mongodb+srv')),
  rule('redis_url', 'Redis address with its password', 'HIGH', connection('redis', 'rediss')),
  rule('amqp_url', 'Message broker address with its password', 'HIGH', connection('amqp', 'amqps')),
  rule('redshank_key', 'Redshank API key', 'HIGH', prefixed('rs_live_', /[0-9a-f]{32}/)),
]
