const CUT = '[redacted]'
/** Stands in for the address of a page that was sent as HTML. */
const NOWHERE = 'page.invalid'
const MOST_SEGMENTS = 8

const BOT_TOKEN = /^(?:bot)?\d{6,12}:[\w-]{30,}$/
const DROP_SERVICE =
  /^(?:https?:)?\/\/(?:api\.telegram\.org\/bot|(?:\w+\.)?discord(?:app)?\.com\/api\/|hooks\.slack\.com\/)/i
/** Short words with an optional extension, such as `send_data2.php`. Any other path segment could be a token. */
const PLAIN_SEGMENT =
  /^(?=.{0,24}$)(?:[A-Za-z][a-z]{0,11}(?:(?:[_-][a-z]|[A-Z][a-z]{2})[a-z]{0,11}){0,2}\d{0,2}(?:\.[a-z]{2,5})?)?$/

/** A Telegram bot, also by its token alone, or a Discord or Slack webhook. */
export function isDropService(text: string): boolean {
  return BOT_TOKEN.test(text) || DROP_SERVICE.test(text)
}

/**
 * An address that is safe to keep: without credentials, query, or any part of the path that could be a token. It is a
 * bare path where the target is relative and the page's address unknown, and null for what is no address.
 */
export function toEndpoint(target: string, pageUrl = `https://${NOWHERE}/`): string | null {
  const address = BOT_TOKEN.test(target) ? `https://api.telegram.org/bot${target.replace(/^bot/, '')}` : target
  const url = /^\s*(#|$)/.test(address) ? null : URL.parse(address, pageUrl)
  if (url?.protocol === 'mailto:') return `mailto:${CUT}@${/@([\w.-]{1,253})/.exec(url.pathname)?.[1] ?? ''}`
  if (!url || !/^(http|ws)s?:$/.test(url.protocol) || !/^[\w.:[\]-]{1,260}$/.test(url.host)) return null
  return `${url.host === NOWHERE ? '' : url.origin}${redactPath(url)}`
}

/** The distinct hosts that endpoints name. */
export function listHosts(endpoints: string[]): string[] {
  return [...new Set(endpoints.flatMap((endpoint) => URL.parse(endpoint)?.hostname || []))]
}

/** A bot's or a webhook's number stays: it opens nothing, and an abuse report needs it. */
function redactPath({ hostname, pathname }: URL): string {
  const bot = hostname === 'api.telegram.org' && /^\/bot(\d{1,12}:)?[^/]*(\/send[A-Za-z]{1,12}$)?/.exec(pathname)
  if (bot) return `/bot${bot[1] ?? ''}${CUT}${bot[2] ?? ''}`
  const webhook = /^(\/api(?:\/v\d{1,2})?\/webhooks(?:\/\d{1,20}(?=\/|$))?|\/services(?=\/T))/.exec(pathname)
  if (webhook) return `${webhook[1]}/${CUT}`
  const segments = pathname.split('/', MOST_SEGMENTS + 1)
  return segments
    .map((segment, index) => (index < MOST_SEGMENTS && PLAIN_SEGMENT.test(segment) ? segment : CUT))
    .join('/')
}
