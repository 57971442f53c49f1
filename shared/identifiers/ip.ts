import ipaddr from 'ipaddr.js'
import { InvalidValue } from './invalid.ts'
import { refang } from './refang.ts'

/** Dotted IPv4 or RFC 5952 IPv6, without brackets or a port. An IPv4-mapped address becomes IPv4. */
export function parseIp(text: string): string {
  const ip = toIp(text)
  if (!ip) throw new InvalidValue('is not an IPv4 or IPv6 address')
  return ip
}

/** As `parseIp`, or null. It is asked of every URL's host, so it raises no exception, not even inside the library. */
export function toIp(text: string): string | null {
  const plain = refang(text)
  const address = /^\[(.*)\](?::\d{1,5})?$/.exec(plain)?.[1] ?? /^([\d.]+):\d{1,5}$/.exec(plain)?.[1] ?? plain
  const isIpv6 = address.length <= 45 && !address.includes('%') && ipaddr.IPv6.isValid(address)
  // Short, octal and hex spellings of IPv4 mean different things to different readers.
  const isIpv4 = /^[\d.]+$/.test(address) && ipaddr.IPv4.isValidFourPartDecimal(address)
  return isIpv6 || isIpv4 ? ipaddr.process(address).toString() : null
}

/** A range as `network/prefix`, with the host bits cleared. */
export function parseCidr(text: string): string {
  const match = /^([^/]+)\/(\d{1,3})$/.exec(refang(text))
  if (!match?.[1]) throw new InvalidValue('is not a range such as 203.0.113.0/24')
  const address = parseIp(match[1])
  const [family, bits] = address.includes(':') ? [ipaddr.IPv6, 128] : [ipaddr.IPv4, 32]
  const prefix = Number(match[2])
  if (prefix > bits) throw new InvalidValue(`has a prefix longer than ${bits} bits`)
  return `${family.networkAddressFromCIDR(`${address}/${prefix}`)}/${prefix}`
}

const DOCUMENTATION = ['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '2001:db8::/32'].map((range) =>
  ipaddr.parseCIDR(range),
)

/**
 * False for private, loopback, link-local, multicast, translated and reserved addresses. Documentation ranges
 * count as public: they lead nowhere, and examples need them.
 */
export function isPublicIp(ip: string): boolean {
  const address = ipaddr.process(ip)
  if (address.kind() === 'ipv6' && !address.match(ipaddr.parseCIDR('2000::/3'))) return false
  const isDocumentation = DOCUMENTATION.some((range) => range[0].kind() === address.kind() && address.match(range))
  return isDocumentation || address.range() === 'unicast'
}
