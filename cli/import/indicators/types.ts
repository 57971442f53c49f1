// The names that other tools give to the types of indicator, and to what is none.
import { A_FILE_NAME } from '../../../shared/engines/lists/screen.ts'
import { refang } from '../../../shared/identifiers/refang.ts'
import { findShape } from '../../../shared/identifiers/shape.ts'

/** An empty type leaves it to the value's shape. */
const INDICATOR_TYPES: [RegExp, string][] = [
  [/^(ip(v[46])?(addr|address|port)?|ip(src|dst)(port)?|hash|filehash|file|auto|unknown|c2|cnc)$/, ''],
  [/^(domain(name|port)?|host(name)?|fqdn|subdomain)$/, 'domain'],
  [/^(ur[li](path)?|link)$/, 'url'],
  [/^(email(addr|address|src|dst)?)$/, 'email'],
  [/^(phone(number)?)$/, 'phone'],
  [/^(cidr|netblock|subnet|iprange)$/, 'cidr'],
  [/^(wallet(address)?|btc|eth|(bitcoin|ethereum)(address|wallet)?)$/, 'wallet'],
  [/^(?:file)?(?:hash)?(md5|sha1|sha256)(?:hash)?$/, '$1'],
]

const FILE = /^(file(name|path)|path|directory|folder|pdb)/
const NO_INDICATOR =
  /^(description|comment|note|text|reference|command|cmd|reg(istry|key)|mutex|namedpipe|service|scheduledtask|process|tool|user|asn?$|registrar|(ssl|x509)?cert|x509|rsa|imphash|ssdeep|tlsh|sha512|ja3|jarm|yara|snort|cve|vulnerability)/

const toKey = (type: string) =>
  type
    .slice(0, 100)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
const findType = (key: string) =>
  INDICATOR_TYPES.find(([names]) => names.test(key) || names.test(key.replace(/e?s$/, '')))

export function isTypeName(name: string): boolean {
  const key = toKey(name)
  return findType(key) !== undefined || FILE.test(key) || NO_INDICATOR.test(key)
}

/** The type to read a value as. An unknown one is left for the record's schema to refuse. */
export function readType(given: string, value: string): { type?: string } | { skipped: string } {
  const key = toKey(given)
  const known = findType(key)
  if (!known) {
    if (FILE.test(key)) return { skipped: A_FILE_NAME }
    return NO_INDICATOR.test(key) ? { skipped: 'of a type that is no indicator' } : { type: given }
  }
  const type = (known[0].test(key) ? key : key.replace(/e?s$/, '')).replace(...known) || undefined
  const shape = type === 'domain' || key === 'file' ? findShape(refang(value)) : undefined
  if (key === 'file' && (shape === 'domain' || !shape)) return { skipped: A_FILE_NAME }
  // Cutting a page down to its host would accuse the whole site.
  const isPage = shape === 'url' && /[^/]\/(?!\*$)[^/]|\?./.test(refang(value))
  return { type: isPage || shape === 'ip' ? shape : type }
}
