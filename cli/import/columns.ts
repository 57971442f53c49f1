import * as z from 'zod'
import { type RecordKind, recordKinds, recordSchemas } from '../../shared/corpus/records.ts'

const words = (text: string) => text.split(/\s+/)

const EMAIL = 'email_address e_mail e_mail_address mail user_email victim_email login username user account'
const SEEN = 'date_compromised seen first_seen last_seen timestamp date time datetime created_at created date_added'

/** Other names of each field, best first. Of several in one row, the first that has a value is read. */
const ALIASES: Record<string, string> = {
  value: `indicator ioc ioc_value indicator_value observable url uri sha256 sha256_hash sha1 sha1_hash md5 md5_hash hash
    file_hash domain domain_name hostname fqdn host cidr ip ip_address ipv4 ipv6 dst_ip src_ip wallet wallet_address
    email email_address phone phone_number address indicators iocs urls domains ips hashes`,
  type: 'ioc_type indicator_type token_type secret_type key_type credential_type',
  malware: 'malware_printable malware_family malware_name family signature',
  threat_actor: 'actor adversary intrusion_set',
  confidence: 'confidence_level confidence_score',
  first_seen: 'first_seen_utc first_seen_at date_added valid_from seen_at seen created_at created timestamp date',
  last_seen: 'last_seen_utc last_seen_at last_online',
  expires_at: 'expires expiry expiration expiration_date expiry_date valid_until',
  reference: 'references ref source_url report_url link',
  tlp: 'tlp_level tlp_marking tlp_label traffic_light_protocol marking',
  email: EMAIL,
  domain: 'domain_name victim_domain cookie_domain host hostname host_key website site url origin_url origin service',
  session_type: 'type kind',
  seen_at: SEEN,
  preview: 'prefix',
  phones: 'phone phone_number phone_numbers mobile telephone tel',
  domains: 'domain sites site websites website',
  pan_hash: 'card_hash hash sha256',
  bin: 'iin',
  last4: 'last_four',
  group: 'group_name ransomware_group gang threat_actor actor',
  discovered: `discovered_at published listed seen_at ${SEEN}`,
  cve_id: 'cve vulnerability',
  family: 'kit_family kit',
}

/** Columns that are read on this machine, to work out a field, and are never sent. */
const SECRETS = {
  password: `password pass passwd pwd pw password_value password_hash hashed_password plaintext_password
    passwort kennwort mot_de_passe contraseña senha пароль`,
  cookie: 'cookie cookies cookie_value',
  token: 'token secret api_key access_token api_token access_key secret_key key credential',
  pan: 'pan card_number card cc cc_number card_no credit_card credit_card_number',
}

/** More than this is data, and only so much of it is looked at. */
export const LONGEST_NAME = 300

/** `First Seen`, `first-seen` and `firstSeen` are one name. */
export function toKey(name: string): string {
  return name
    .slice(0, LONGEST_NAME)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\(.*?\)|[^\p{L}\p{N}]/gu, '')
}

export function getKeys(field: string): string[] {
  return [field, ...words(ALIASES[field] ?? field)].map(toKey)
}

export function getSecretKeys(secret: keyof typeof SECRETS): string[] {
  return words(SECRETS[secret]).map(toKey)
}

/** The fields of a kind, from the schema that the service validates with. */
export function getFields(kind: RecordKind): Record<string, z.ZodType> {
  const schema: z.ZodType = recordSchemas[kind]
  return ((schema instanceof z.ZodPipe ? schema.in : schema) as z.ZodObject).shape
}

const secretKeys = new Set(Object.values(SECRETS).flatMap(words).map(toKey))

const knownKeys = new Set([
  ...recordKinds.flatMap((kind) => Object.keys(getFields(kind)).flatMap(getKeys)),
  ...secretKeys,
])

export function isSecretColumn(name: string): boolean {
  return secretKeys.has(toKey(name))
}

export function isKnownColumn(name: string): boolean {
  if (name.length > LONGEST_NAME) return false
  // A URL or an address is data, whatever its letters spell.
  return !/[@/:,;|\t]|\w\.\w/.test(name.replace(/\(.*?\)|:\s*$/g, '')) && knownKeys.has(toKey(name))
}

/** The kind of record that these columns show. Null where taking them for indicators could condemn a victim. */
export function detectKind(columns: string[]): RecordKind | null {
  const keys = new Set(columns.map(toKey))
  const has = (names: string) => words(names).some((name) => keys.has(toKey(name)))
  const hasField = (field: string) => getKeys(field).some((key) => keys.has(key))
  const hasPerson = hasField('email')

  if (has('ioc ioc_value ioc_type indicator indicator_value observable')) return 'indicator'
  if (has('html')) return 'kit'
  if (has(`pan_hash card_hash last4 last_four ${SECRETS.pan}`)) return 'card'
  if (has(`session_type cookie_name ${SECRETS.password} ${SECRETS.cookie}`)) return 'session'
  // In a browser's export, `value` is the cookie's, and may well look like a file hash.
  if (has('value') && has('name') && hasField('domain')) return 'session'
  if (has(`fingerprint ${SECRETS.token}`) && hasField('domain')) return 'machine_credential'
  if (has('value') && hasPerson && hasField('domain')) return 'session'
  if (has('value')) return 'indicator'
  if (hasPerson && (hasField('phones') || has('domains'))) return 'identity_link'
  const isVictimList = has('group group_name ransomware_group gang victim victim_domain') && hasField('domain')
  if (isVictimList) return 'victim'
  if (hasField('cve_id') && !has('ip domain sha256 md5 hash')) return 'chatter'
  if (hasPerson && has('domain') && has('type kind')) return 'session'
  const isLogin = hasPerson && (hasField('domain') || has('hash md5 sha1 sha256 ip ip_address'))
  return isLogin || has('discovered') ? null : 'indicator'
}
