import { WIDEST_PREFIX } from '../corpus/indicators/keys.ts'
import { parseDomain, splitDomain } from '../identifiers/domain.ts'
import { type Indicator, parseIndicator } from '../identifiers/indicator.ts'
import { attempt, InvalidValue } from '../identifiers/invalid.ts'
import { refang } from '../identifiers/refang.ts'
import { getUrlHost } from '../identifiers/url.ts'

/** A domain, an address or a range. A URL stands for its host, and `*.example.com` for the domain. */
export function parseAsset(text: string): Indicator {
  const plain = refang(text).replace(/^\*\./, '')
  const domain = attempt(parseDomain, plain)
  if (domain) return guardDomain(domain)
  const asset = /[.:]/.test(plain) ? parseIndicator(plain) : null
  if (asset?.type === 'url' && plain.includes('://')) return parseAsset(getUrlHost(asset.value))
  if (asset?.type === 'cidr') return guardRange(asset.value)
  if (asset?.type === 'ip') return asset
  throw new InvalidValue('must be a domain, an IP address or a range such as 203.0.113.0/24')
}

function guardDomain(value: string): Indicator {
  if (splitDomain(value, { privateSuffixes: true })) return { type: 'domain', value }
  throw new InvalidValue('is a public suffix, under which anyone can register a name')
}

function guardRange(value: string): Indicator {
  const widest = WIDEST_PREFIX[value.includes(':') ? 6 : 4]
  if (Number(value.split('/')[1]) < widest) throw new InvalidValue(`is a range wider than /${widest}`)
  return { type: 'cidr', value }
}
