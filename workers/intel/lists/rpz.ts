// A response policy zone (draft-vixie-dnsop-dns-rpz) that answers NXDOMAIN for each domain and the names under it.
import type { Frame } from '../stream.ts'

/** A name has at most 253 characters, with the `*.` before it and the zone's own name, of up to 63, after it. */
const LONGEST_DOMAIN = 253 - 2 - 64

/** The NS record comes last, because BIND refuses a zone without one, and so a copy that was cut short. */
export function frameZone(version: number): Frame {
  const serial = Math.floor(version / 1e6) % 2 ** 32
  return {
    open: `$TTL 300\n@ SOA localhost. hostmaster.localhost. ${serial} 900 300 604800 300\n`,
    close: '@ NS localhost.\n',
  }
}

/** One name that is too long would make the whole zone fail, and under `.rpz-ip` and its kin a name is a command. */
export function writeRule(domain: string): string {
  if (domain.length > LONGEST_DOMAIN || /\.rpz-[^.]*$/.test(domain)) return `; A zone cannot hold ${domain}\n`
  return `${domain} CNAME .\n*.${domain} CNAME .\n`
}
