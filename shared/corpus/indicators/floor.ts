// The part of the allow-list that needs no download.
import type { AllowedEntries } from './allow-list.ts'

const split = (text: string) => text.split(/\s+/)

/** Hosts that serve many unrelated parties. Platforms on the Public Suffix List need no entry. */
export const SHARED_HOSTS: string[] = split(
  `1drv.ms adobe.com akamaihd.net amazon.com amazonaws.com api.telegram.org apple.com archive.org azure.com bing.com
  bit.ly bitbucket.org box.com broker.emqx.io cdn.discordapp.com cdn.jsdelivr.net cloudflare.com codeload.github.com
  discord.com discord.gg discordapp.com dl.dropboxusercontent.com docs.google.com drive.google.com
  drive.usercontent.google.com dropbox.com dropboxusercontent.com facebook.com files.catbox.moe
  firebasestorage.googleapis.com forms.gle forms.office.com gist.github.com github.com gitlab.com gmail.com gofile.io
  goo.gl google.com googleusercontent.com i.imgur.com icloud.com imgur.com instagram.com ipfs.io jsdelivr.net
  linkedin.com linktr.ee live.com login.microsoftonline.com management.core.windows.net media.discordapp.net
  mediafire.com medium.com mega.nz microsoft.com microsoftonline.com objects.githubusercontent.com od.lk office.com
  onedrive.live.com outlook.com paste.ee pastebin.com paypal.com raw.githubusercontent.com reddit.com rentry.co
  script.google.com sharepoint.com sites.google.com slack.com sourceforge.net steamcommunity.com
  storage.googleapis.com t.co t.me telegra.ph telegram.org tinyurl.com transfer.sh twitter.com weebly.com
  wetransfer.com whatsapp.com wikipedia.org windows.net wordpress.com x.com yahoo.com youtube.com zoom.us`,
)

/** Domains that give no customer a name of its own. */
const VENDOR_ZONES = split(
  `adobe.com amazon.com apple.com binance.org bing.com cloudflare.com concur.com digicert.com discord.com dropbox.com
  facebook.com github.com gmail.com google.com gstatic.com icloud.com instagram.com lencr.org letsencrypt.org
  linkedin.com live.com microsoft.com microsoftonline.com mozilla.org msftconnecttest.com office.com office365.com
  outlook.com paypal.com telegram.org twitter.com whatsapp.com wikipedia.org windowsupdate.com x.com yahoo.com
  yandex.com yandex.ru youtube.com`,
)

/** Google, Cloudflare, Quad9, OpenDNS and AdGuard. */
const PUBLIC_RESOLVERS = split(
  `8.8.8.8 8.8.4.4 2001:4860:4860::8888 2001:4860:4860::8844 1.1.1.1 1.0.0.1 2606:4700:4700::1111 2606:4700:4700::1001
  9.9.9.9 149.112.112.112 2620:fe::fe 2620:fe::9 208.67.222.222 208.67.220.220 94.140.14.14 94.140.15.15`,
)

/** The largest of Cloudflare, Fastly, Akamai and CloudFront. */
const CDN_RANGES = split(
  `104.16.0.0/13 104.24.0.0/14 162.158.0.0/15 172.64.0.0/13 188.114.96.0/20 2606:4700::/32
  151.101.0.0/16 199.232.0.0/16 2a04:4e40::/32
  2.16.0.0/13 23.32.0.0/11 23.192.0.0/11 104.64.0.0/10 184.24.0.0/13 23.0.0.0/12 23.64.0.0/14 23.72.0.0/13 72.246.0.0/15
  88.221.0.0/16 92.122.0.0/15 95.100.0.0/15 96.6.0.0/15 96.16.0.0/15 173.222.0.0/15 184.50.0.0/15 184.84.0.0/14
  13.32.0.0/15 13.224.0.0/14 54.230.0.0/16 99.84.0.0/16`,
)

export const floor: AllowedEntries[] = [
  { protects: 'hosts', reason: 'is a major shared host; list the URL of a page instead', entries: SHARED_HOSTS },
  { protects: 'zones', reason: "is a major vendor's own host; list the URL of a page instead", entries: VENDOR_ZONES },
  { protects: 'shared ranges', reason: 'is or holds a major public resolver', entries: PUBLIC_RESOLVERS },
  { protects: 'shared ranges', reason: "touches a CDN's range, which many sites share", entries: CDN_RANGES },
]
