import { refusePublicSuffix, refuseWideRange } from '../corpus/indicators/guard.ts'
import { parseDomain } from '../identifiers/domain.ts'
import { type Indicator, parseIndicator } from '../identifiers/indicator.ts'
import { attempt, InvalidValue } from '../identifiers/invalid.ts'
import { parseLink } from '../identifiers/link-wrappers.ts'
import { refang } from '../identifiers/refang.ts'
import { getUrlHost } from '../identifiers/url.ts'

/** A domain, an address or a range. A URL stands for its host, a wrapped link for its target's, and `*.example.com` for the domain. */
export function parseAsset(text: string): Indicator {
  const link = attempt(parseLink, text)
  if (link?.hiddenBy) throw new InvalidValue(`is a link of ${link.hiddenBy}, which hides its target`)
  const plain = link?.wrappers.length ? link.url : refang(text).replace(/^\*\./, '')
  const domain = attempt(parseDomain, plain)
  if (domain) {
    refusePublicSuffix(domain)
    return { type: 'domain', value: domain }
  }
  const asset = /[.:]/.test(plain) ? parseIndicator(plain) : null
  if (asset?.type === 'url' && plain.includes('://')) return parseAsset(getUrlHost(asset.value))
  if (asset?.type === 'cidr') refuseWideRange(asset.value)
  if (asset?.type === 'ip' || asset?.type === 'cidr') return asset
  throw new InvalidValue('must be a domain, an IP address or a range such as 203.0.113.0/24')
}
