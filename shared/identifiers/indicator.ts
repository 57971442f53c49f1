import { parseDomain } from './domain.ts'
import { parseEmail } from './email.ts'
import { attempt, InvalidValue } from './invalid.ts'
import { parseCidr, parseIp } from './ip.ts'
import { parsePhone } from './phone.ts'
import { refang } from './refang.ts'
import { findShape } from './shape.ts'
import { parseUrl } from './url.ts'
import { parseWallet } from './wallet.ts'

export const INDICATOR_TYPES = [
  'ip',
  'cidr',
  'domain',
  'url',
  'email',
  'phone',
  'md5',
  'sha1',
  'sha256',
  'wallet',
] as const
export type IndicatorType = (typeof INDICATOR_TYPES)[number]

/** `value` is in the normal form of its type's parser. */
export interface Indicator {
  type: IndicatorType
  value: string
}

const hashOf = (digits: number) => (text: string) => {
  const hash = text.trim().toLowerCase()
  if (hash.length !== digits || /[^0-9a-f]/.test(hash)) throw new InvalidValue(`must be ${digits} hex digits`)
  return hash
}

const parsers: Record<IndicatorType, (text: string) => string> = {
  ip: parseIp,
  cidr: parseCidr,
  domain: parseDomain,
  url: parseUrl,
  email: parseEmail,
  phone: parsePhone,
  md5: hashOf(32),
  sha1: hashOf(40),
  sha256: hashOf(64),
  wallet: (text) => parseWallet(text).address,
}

/** Reads an indicator as people send it. Without `type`, its shape tells. A range of one address is that address. */
export function parseIndicator(text: string, type: IndicatorType = detectType(text)): Indicator {
  const value = parsers[type](text)
  const isOneAddress = type === 'cidr' && value.endsWith(value.includes(':') ? '/128' : '/32')
  return isOneAddress ? { type: 'ip', value: value.slice(0, value.indexOf('/')) } : { type, value }
}

function detectType(text: string): IndicatorType {
  const plain = refang(text)
  const type = findShape(plain)
  if (type) return type
  if (attempt(parseWallet, plain)) return 'wallet'
  throw new InvalidValue('is not an IP address, range, domain, URL, email, phone, file hash or wallet')
}
