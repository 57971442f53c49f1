// One index answers "is this listed?" and "what is listed under this?", because a key starts with its host:
//   bad.example                 d:example.bad.
//   https://bad.example/login   d:example.bad. https:/login
//   203.0.113.9                 4:cb007109
//   203.0.113.0/24              4:cb007100/024
import ipaddr from 'ipaddr.js'
import { getDomainAncestry, splitDomain } from '../../identifiers/domain.ts'
import { getEmailDomain } from '../../identifiers/email.ts'
import type { Indicator, IndicatorType } from '../../identifiers/indicator.ts'
import { isWrapper } from '../../identifiers/link-wrappers.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import type { Vault } from '../../platform/vault.ts'
import { redactText } from '../redact.ts'
import { SHARED_HOSTS } from './floor.ts'

/** The widest range that may be listed, by IP version. It bounds the keys that one lookup tries. */
export const WIDEST_PREFIX = { 4: 8, 6: 16 } as const

/** Keys from the first, up to but not including the second. */
export type Span = [from: string, to: string]

/** Sorts after every character that can follow a host in a key. */
const AFTER = '~'

export const isAddress = (host: string): boolean => /:|\.\d+$/.test(host)

export function isPersonal(type: IndicatorType): boolean {
  return type === 'email' || type === 'phone'
}

export function getHostKey(host: string): string {
  if (!isAddress(host)) return `d:${host.split('.').reverse().join('.')}.`
  const { bits, number } = readNetwork(host)
  return toAddressKey(number, bits)
}

export function toDomain(hostKey: string): string {
  return hostKey.slice(2, -1).split('.').reverse().join('.')
}

/** The key to write, then those that earlier data keys gave the same email or phone. */
export function getKeys(vault: Vault, { type, value }: Indicator): string[] {
  if (isPersonal(type)) return vault.indexes('indicator', value).map((hash) => `${type}:${hash}`)
  if (type === 'domain' || type === 'ip') return [getHostKey(value)]
  if (type === 'cidr') return getRangeKeys(value).slice(0, 1)
  if (type === 'url') return [getUrlKey(value)]
  return [`${type}:${value}`]
}

/** The keys of every listing that would flag this indicator, the most specific first. */
export function getCoveringKeys(vault: Vault, indicator: Indicator): string[] {
  const { type, value } = indicator
  if (type === 'domain' || type === 'ip') return getHostCover(value)
  if (type === 'cidr') return getRangeKeys(value)
  if (type === 'email') return [...getKeys(vault, indicator), ...getHostCover(getEmailDomain(value))]
  if (type !== 'url') return getKeys(vault, indicator)
  const host = getUrlHost(value)
  const urls = [value, ...withoutQuery(value, host)]
  return [...urls.flatMap(getUrlSpellings).map(getUrlKey), ...getHostCover(host)]
}

/** Pages of a shared host at which the query alone says whose content it is, as in `/uc?id=…` and `/watch?v=…`. */
const CHOSEN_BY_QUERY = /^\/(|uc|open|download|watch|url|redirect|search|redir|embed|[\w/]+\.(php|aspx))$/i

/** A phishing link carries its victim or a tracking code in the query, and is listed without them. */
function withoutQuery(url: string, host: string): string[] {
  if (!url.includes('?') || isWrapper(url)) return []
  const isShared = SHARED_HOSTS.includes(host.replace(/^(www|m)\./, ''))
  return isShared && CHOSEN_BY_QUERY.test(new URL(url).pathname) ? [] : [url.slice(0, url.indexOf('?'))]
}

/** The forms in which a URL can be listed: as it is and without its secrets, under either scheme. */
export function getUrlSpellings(url: string): string[] {
  const swapScheme = (one: string) => one.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http'))
  return [...new Set([url, redactText(url)])].flatMap((one) => [one, swapScheme(one)])
}

/** The keys at or under a domain, an address or a range. Nothing counts as being under a public suffix. */
export function getSpan({ type, value }: Indicator): Span {
  if (type === 'domain') {
    const key = getHostKey(value)
    return [key, key + (splitDomain(value, { privateSuffixes: true }) ? AFTER : '!')]
  }
  const { bits, number, prefix } = readNetwork(value)
  const last = number | ((1n << BigInt(bits - prefix)) - 1n)
  return [toAddressKey(number, bits), toAddressKey(last, bits) + AFTER]
}

function getUrlKey(url: string): string {
  const [, scheme, host = '', rest] = /^(\w+):\/\/(\[.*?\]|[^:/]*)(.*)$/s.exec(url) ?? []
  return `${getHostKey(host.startsWith('[') ? getUrlHost(url) : host)} ${scheme}:${rest}`
}

function getHostCover(host: string): string[] {
  return isAddress(host) ? [getHostKey(host), ...getRangeKeys(host).slice(1)] : getDomainAncestry(host).map(getHostKey)
}

/** The range's own key, then those of the ranges around it. */
function getRangeKeys(network: string): string[] {
  const { bits, number, prefix } = readNetwork(network)
  const keys: string[] = []
  for (let length = prefix; length >= WIDEST_PREFIX[bits === 32 ? 4 : 6]; length--) {
    const hostBits = BigInt(bits - length)
    keys.push(`${toAddressKey((number >> hostBits) << hostBits, bits)}/${String(length).padStart(3, '0')}`)
  }
  return keys
}

function readNetwork(network: string): { bits: number; number: bigint; prefix: number } {
  const [address = '', prefix] = network.split('/')
  const bytes = address.includes(':') ? ipaddr.IPv6.parse(address).toByteArray() : address.split('.').map(Number)
  const bits = bytes.length * 8
  return { bits, number: bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n), prefix: Number(prefix ?? bits) }
}

function toAddressKey(number: bigint, bits: number): string {
  return `${bits === 32 ? 4 : 6}:${number.toString(16).padStart(bits / 4, '0')}`
}
