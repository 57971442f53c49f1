import { splitDomain } from '../../identifiers/domain.ts'
import type { Indicator } from '../../identifiers/indicator.ts'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { isPublicIp } from '../../identifiers/ip.ts'
import { isPublicUrl } from '../../identifiers/url.ts'
import { getHostKey, getSpan, WIDEST_PREFIX } from './keys.ts'

/** Hosts that serve many unrelated parties. Platforms on the Public Suffix List need no entry. */
const SHARED_HOSTS = new Set(
  `1drv.ms adobe.com akamaihd.net amazon.com amazonaws.com api.telegram.org apple.com archive.org azure.com bing.com
  bit.ly bitbucket.org box.com cdn.discordapp.com cdn.jsdelivr.net cloudflare.com codeload.github.com discord.com
  discord.gg discordapp.com dl.dropboxusercontent.com docs.google.com drive.google.com drive.usercontent.google.com
  dropbox.com dropboxusercontent.com facebook.com firebasestorage.googleapis.com forms.gle forms.office.com
  gist.github.com github.com gitlab.com gmail.com goo.gl google.com googleusercontent.com i.imgur.com icloud.com
  imgur.com instagram.com ipfs.io jsdelivr.net linkedin.com linktr.ee live.com login.microsoftonline.com
  media.discordapp.net mediafire.com medium.com mega.nz microsoft.com microsoftonline.com objects.githubusercontent.com
  office.com onedrive.live.com outlook.com pastebin.com paypal.com raw.githubusercontent.com reddit.com
  script.google.com sharepoint.com sites.google.com slack.com sourceforge.net steamcommunity.com
  storage.googleapis.com t.co t.me telegram.org tinyurl.com twitter.com weebly.com wetransfer.com whatsapp.com
  wikipedia.org windows.net wordpress.com x.com yahoo.com youtube.com zoom.us`.split(/\s+/),
)

const PUBLIC_RESOLVERS = new Set(['1.1.1.1', '1.0.0.1', '8.8.8.8', '8.8.4.4', '9.9.9.9'])

/** Private blocks small enough to lie inside a range whose first address is public. */
const INNER_PRIVATE_BLOCKS = ['100.64.0.0', '169.254.0.0', '172.16.0.0', '192.168.0.0']

/** Refuses a listing that would condemn bystanders. One URL on a shared host condemns nobody else, and passes. */
export function guardIndicator(indicator: Indicator): Indicator {
  const { type, value } = indicator
  if (type === 'domain') guardDomain(value)
  if (type === 'ip') guardAddress(value)
  if (type === 'cidr') guardRange(value)
  if (type === 'url' && !isPublicUrl(value)) throw new InvalidValue('is a URL on a private or local host')
  return indicator
}

export function isSharedHost(domain: string): boolean {
  return SHARED_HOSTS.has(domain)
}

export function refusePublicSuffix(domain: string): void {
  if (!splitDomain(domain, { privateSuffixes: true })) {
    throw new InvalidValue('is a public suffix, under which anyone can register a name')
  }
}

export function refuseWideRange(cidr: string): void {
  const widest = WIDEST_PREFIX[cidr.includes(':') ? 6 : 4]
  if (Number(cidr.split('/')[1]) < widest) throw new InvalidValue(`is a range wider than /${widest}`)
}

function guardDomain(domain: string): void {
  refusePublicSuffix(domain)
  if (isSharedHost(domain)) throw new InvalidValue('is a major shared host; list the URL instead')
}

function guardAddress(ip: string): void {
  if (!isPublicIp(ip)) throw new InvalidValue('is a private or reserved address')
  if (PUBLIC_RESOLVERS.has(ip)) throw new InvalidValue('is a major public resolver')
}

function guardRange(cidr: string): void {
  refuseWideRange(cidr)
  const [network = ''] = cidr.split('/')
  const [from, to] = getSpan({ type: 'cidr', value: cidr })
  const holdsPrivate = INNER_PRIVATE_BLOCKS.map(getHostKey).some((key) => key >= from && key < to)
  if (holdsPrivate || !isPublicIp(network)) throw new InvalidValue('is a range with private or reserved addresses')
}
