import { createHash } from 'node:crypto'
import { refuseOtherName, splitDomain } from '../../identifiers/domain.ts'
import type { Indicator } from '../../identifiers/indicator.ts'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { isPublicIp } from '../../identifiers/ip.ts'
import { refang } from '../../identifiers/refang.ts'
import { isPublicUrl } from '../../identifiers/url.ts'
import { isLoginLine, redactText } from '../redact.ts'
import { type AllowList, createAllowList } from './allow-list.ts'
import { floor, SHARED_HOSTS } from './floor.ts'
import { getHostKey, getSpan, WIDEST_PREFIX } from './keys.ts'

/** Of no bytes at all, which a failed download gives. */
const EMPTY_FILE = new Set(['md5', 'sha1', 'sha256'].map((algorithm) => createHash(algorithm).digest('hex')))

let builtIn: AllowList | undefined

/** Private blocks small enough to lie inside a range whose first address is public. */
const INNER_PRIVATE_BLOCKS = ['100.64.0.0', '169.254.0.0', '172.16.0.0', '192.168.0.0']

/** Refuses a listing that would condemn bystanders. One URL on a shared host condemns nobody else, and passes. */
export function guardIndicator(indicator: Indicator): Indicator {
  const { type, value } = indicator
  if (type === 'domain') {
    // A parser has refused these already, but not in what an earlier version stored.
    refuseOtherName(value)
    refusePublicSuffix(value)
  }
  if (type === 'ip' && !isPublicIp(value)) throw new InvalidValue('is a private or reserved address')
  if (type === 'cidr') guardRange(value)
  if (type === 'url' && !isPublicUrl(value)) throw new InvalidValue('is a URL on a private or local host')
  if (EMPTY_FILE.has(value)) throw new InvalidValue('is the hash of an empty file')
  builtIn ??= createAllowList(floor)
  const reason = builtIn(indicator)
  if (reason) throw new InvalidValue(reason)
  return indicator
}

/** The indicator as it may be stored: guarded, and a URL without its secrets. */
export function admitIndicator(indicator: Indicator): Indicator {
  const { type, value } = guardIndicator(indicator)
  return type === 'url' ? { type, value: redactText(refuseLoginLine(value)) } : indicator
}

export function refuseLoginLine(text: string): string {
  if (isLoginLine(refang(text))) throw new InvalidValue('looks like URL:login:password, which is no indicator')
  return text
}

export function isSharedHost(domain: string): boolean {
  return SHARED_HOSTS.includes(domain)
}

export function refusePublicSuffix(domain: string): void {
  if (!splitDomain(domain, { privateSuffixes: true })) {
    throw new InvalidValue('is a public suffix, under which anyone can register a name')
  }
}

const getWidest = (cidr: string) => WIDEST_PREFIX[cidr.includes(':') ? 6 : 4]

export function isWideRange(cidr: string): boolean {
  return Number(cidr.split('/')[1]) < getWidest(cidr)
}

export function refuseWideRange(cidr: string): void {
  if (isWideRange(cidr)) throw new InvalidValue(`is a range wider than /${getWidest(cidr)}`)
}

function guardRange(cidr: string): void {
  refuseWideRange(cidr)
  const [network = ''] = cidr.split('/')
  const [from, to] = getSpan({ type: 'cidr', value: cidr })
  const holdsPrivate = INNER_PRIVATE_BLOCKS.map(getHostKey).some((key) => key >= from && key < to)
  if (holdsPrivate || !isPublicIp(network)) throw new InvalidValue('is a range with private or reserved addresses')
}
