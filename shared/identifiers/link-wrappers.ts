// Mail gateways and redirectors put a link inside one of their own. It is the target that has to be judged.
import { base64urlnopad } from '@scure/base'
import type { Indicator } from './indicator.ts'
import { attempt } from './invalid.ts'
import { parseUrl } from './url.ts'

export interface Link {
  /** The innermost link that could be read, in normal form. */
  url: string
  /** What was undone to reach it, outermost first. */
  wrappers: { name: string; url: string }[]
  /** The shortener or gateway that alone knows where `url` leads. Such a link can be listed, and never cleared. */
  hiddenBy: string | null
}

/** An indicator, with what was undone to reach it. Anything but a link has no wrappers. */
export type Unwrapped = Indicator & Omit<Link, 'url'>

interface Wrapper {
  name: string
  /** Of the host and the path. */
  at: RegExp
  /** The target as text. Without this function, or without a result, the target is hidden. */
  open?(url: URL, written: string): string | null | undefined
}

const parameter =
  (...names: string[]) =>
  (url: URL) =>
    names.map((name) => url.searchParams.get(name)).find(Boolean)

/** The path from its `index`th segment on. */
const pathFrom = (url: URL, index: number) => url.pathname.split('/').slice(index).join('/')

const PROOFPOINT = String.raw`^urldefense(\.proofpoint)?\.(com|us)`
const GOOGLE = String.raw`^((www|maps|images)\.)?google\.(com|(com?\.)?[a-z]{2})`

const SHORTENERS =
  `1drv.ms adf.ly aka.ms amzn.to bit.do bit.ly bitly.com bl.ink buff.ly clck.ru cutt.ly dlvr.it fb.me goo.gl
  goo.su ift.tt is.gd j.mp lnkd.in ow.ly qrco.de rb.gy rebrand.ly s.id short.gy shorturl.at surl.li t.co t.ly tiny.cc
  tiny.one tinyurl.com trib.al u.to urlz.fr v.gd vk.cc`.split(/\s+/)

const WRAPPERS: Wrapper[] = [
  {
    name: 'Microsoft Safe Links',
    at: /(^|\.)safelinks\.protection\.(outlook|office365)\.(com|us)\//,
    open: parameter('url'),
  },
  { name: 'Proofpoint', at: new RegExp(`${PROOFPOINT}/v1/`), open: parameter('u') },
  {
    name: 'Proofpoint',
    at: new RegExp(`${PROOFPOINT}/v2/`),
    open: (url) => decodePercents(url.searchParams.get('u')?.replaceAll('-', '%').replaceAll('_', '/') ?? ''),
  },
  { name: 'Proofpoint', at: new RegExp(`${PROOFPOINT}/.`), open: (_, written) => openProofpointV3(written) },
  { name: 'Google', at: new RegExp(`${GOOGLE}/url$`), open: parameter('url', 'q') },
  {
    name: 'Google AMP',
    at: new RegExp(`${GOOGLE}/amp/.`),
    open: (url) =>
      (url.pathname.startsWith('/amp/s/') ? `https://${pathFrom(url, 3)}` : `http://${pathFrom(url, 2)}`) + url.search,
  },
  { name: 'Facebook', at: /^lm?\.facebook\.com\/l\.php$/, open: parameter('u') },
  { name: 'YouTube', at: /^(www\.)?youtube\.com\/redirect$/, open: parameter('q') },
  { name: 'Barracuda', at: /^linkprotect\.cudasvc\.com\/url$/, open: parameter('a') },
  { name: 'Cisco', at: /^secure-web\.cisco\.com\/./, open: (url) => decodePercents(pathFrom(url, 2)) },
  { name: 'Mimecast', at: /^(protect-[\w-]+\.mimecast|[\w.-]+\.mimecastprotect)\.com\/s\// },
  { name: 'SendGrid', at: /^[\w.-]+\.sendgrid\.net\/(ls|wf)\/click/ },
  { name: 'Mailchimp', at: /^([\w.-]+\.list-manage|mandrillapp)\.com\/track\/click/ },
  { name: 'Constant Contact', at: /^[\w.-]+\.rs6\.net\/tn\.jsp/ },
  { name: 'Bing', at: /^(www\.)?bing\.com\/ck\/a/ },
]

/** Real mail passes through two or three gateways. */
const MOST_WRAPPERS = 8

/** As `parseUrl`, and then through every wrapper that can be undone without asking anyone. */
export function parseLink(text: string): Link {
  const link: Link = { url: parseUrl(text), wrappers: [], hiddenBy: null }
  for (let written = text; ; ) {
    const url = new URL(link.url)
    const wrapper = findWrapper(url)
    if (!wrapper) return { ...link, hiddenBy: findShortener(url) }
    written = wrapper.open?.(url, written) ?? ''
    const target = link.wrappers.length < MOST_WRAPPERS && attempt(parseUrl, written)
    if (!target) return { ...link, hiddenBy: wrapper.name }
    link.wrappers.push({ name: wrapper.name, url: link.url })
    link.url = target
  }
}

/** The target of a wrapped link, and any other indicator as it is. `written` is the text that it was parsed from. */
export function unwrap(indicator: Indicator, written: string = indicator.value): Unwrapped {
  if (indicator.type !== 'url') return { ...indicator, wrappers: [], hiddenBy: null }
  const { url, ...link } = parseLink(written)
  return { type: 'url', value: url, ...link }
}

/** Whether a URL in normal form is a gateway's or a redirector's, and so shares its path with other people's links. */
export function isWrapper(url: string): boolean {
  return findWrapper(new URL(url)) !== undefined
}

function findShortener({ hostname, pathname }: URL): string | null {
  const name = hostname.replace(/^www\./, '')
  return pathname !== '/' && SHORTENERS.includes(name) ? name : null
}

function findWrapper({ hostname, pathname }: URL): Wrapper | undefined {
  // Only the first slash counts, so that no path can pose as a wrapper's host.
  return WRAPPERS.find(({ at }) => (at.exec(hostname + pathname)?.index ?? hostname.length) < hostname.length)
}

function decodePercents(text: string): string | null {
  try {
    return decodeURIComponent(text)
  } catch {
    return null
  }
}

const RUN_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'

/** In `/v3/__URL__;DATA!…`, a `*` in the URL stands for the next byte of DATA, and `**X` for a run of 2 to 65. */
function openProofpointV3(written: string): string | null {
  const [start, end] = [written.indexOf('/v3/__'), written.lastIndexOf('__;')]
  if (start < 0 || end < start + 6) return null
  // Some mail programs fold the two slashes of the inner link into one.
  const masked = written.slice(start + 6, end).replace(/^(\w+:\/)(?!\/)/, '$1/')
  const data = /^[\w-]*/.exec(written.slice(end + 3))?.[0]
  if (!data) return masked
  try {
    const bytes = base64urlnopad.decode(data)
    const decoder = new TextDecoder()
    let used = 0
    const target = masked.replace(/\*(?:\*([\w-]))?/g, (_, run?: string) => {
      const from = used
      used += run ? RUN_LENGTHS.indexOf(run) + 2 : 1
      return decoder.decode(bytes.subarray(from, used), { stream: true })
    })
    return used > bytes.length ? null : target
  } catch {
    return null
  }
}
