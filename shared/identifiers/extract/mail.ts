// Reads the source of an email, as "Show original" gives it: RFC 5322 headers and MIME parts.
import { applyEdits, type Edit, findEdits, type Rewritten, unchanged } from './rewrite.ts'

export interface Mail {
  decoded: Rewritten
  /** What was left out, by its offset in the source. */
  leftOut: { offset: number; written: string; reason: 'recipient' | 'attachment' }[]
}

interface Header {
  name: string
  value: string
  from: number
  to: number
}

const HEADER = /([\w.-]{1,76}):([^\n]*(?:\n[ \t][^\n]*){0,500})(?:\n|$)/y
const MAIL_START = /^(?:received|return-path|delivered-to|mime-version|message-id|from|content-type):/im

/** Headers that speak of the sender. The others hold signatures and ids, which only look like indicators. */
const SENDER_HEADER = /^(from|sender|reply-to|return-path|subject|list-unsubscribe|x-(originating|sender|source)-ip)$/
const RECIPIENT_HEADER = /^(to|cc|bcc|delivered-to|x-original-to)$/
const TECHNICAL_HEADER =
  /^(x-|arc-|content-|list-|thread-|received|authentication-results|(dkim|domainkey)-signature|message-id|references$|in-reply-to|feedback-id)/

/** Of a body that was pasted without its headers: an escaped `=` and a soft line break, or a link cut at column 76. */
const isQuotedPrintable = (text: string) =>
  /^.{60,75}=\r?\n/m.test(text) && (text.includes('=3D') || /^(?=.{75}=\r?\n\S).*:\/\//m.test(text))

/** Text that is no email comes back as it is. */
export function decodeMail(text: string): Mail {
  const start = findMailStart(text)
  const leftOut: Mail['leftOut'] = []
  if (start < 0) {
    const edits = isQuotedPrintable(text) ? decodeQuotedPrintable(text, 0) : []
    return { decoded: applyEdits(unchanged(text), edits), leftOut }
  }
  const edits: Edit[][] = []
  const boundaries = new Set<string>()
  for (let offset = start; offset < text.length; ) {
    const headers = readHeaders(text, offset)
    const get = (wanted: string) => headers.find(({ name }) => name === wanted)?.value.trim() ?? ''
    const boundary = /boundary="?([^";\r\n]+)/i.exec(get('content-type'))?.[1]
    if (boundary) boundaries.add(`--${boundary}`).add(`--${boundary}--`)
    edits.push(headers.flatMap((header) => trimHeader(header, leftOut)))

    const from = headers.at(-1)?.to ?? offset
    const encoding = get('content-transfer-encoding').toLowerCase()
    // A forwarded message starts with headers of its own.
    if (/^message\/rfc822/i.test(get('content-type')) && encoding !== 'base64') {
      offset = from + (/^\s*/.exec(text.slice(from, from + 8))?.[0].length ?? 0)
      continue
    }
    const [to, next] = findBoundary(text, from, boundaries)
    const body = text.slice(from, to)
    if (encoding === 'base64') {
      const content = /^(text\/|$)/i.test(get('content-type')) ? decodeBase64(body) : null
      const name = /name="?([^";\r\n]{1,200})/i.exec(`${get('content-disposition')};${get('content-type')}`)?.[1]
      const written = name ?? get('content-type').split(';', 1).join('').slice(0, 200)
      if (content === null) leftOut.push({ offset, written, reason: 'attachment' })
      edits.push([{ from, to, text: `\n${content ?? ''}\n` }])
    } else if (encoding === 'quoted-printable' || (!encoding && isQuotedPrintable(body))) {
      edits.push(decodeQuotedPrintable(body, from))
    }
    edits.push([{ from: to, to: next, text: '\n' }])
    offset = next
  }
  return { decoded: applyEdits(unchanged(text), edits.flat()), leftOut }
}

/** Where the first block of headers starts, or -1. One line that looks like a header makes no email. */
function findMailStart(text: string): number {
  const known = text.slice(0, 16_384).search(MAIL_START)
  if (known < 0 || readHeaders(text, known).length < 2) return -1
  const top = text.length - text.trimStart().length
  return (readHeaders(text, top).at(-1)?.to ?? 0) > known ? top : known
}

function readHeaders(text: string, offset: number): Header[] {
  const headers: Header[] = []
  HEADER.lastIndex = offset
  for (let match = HEADER.exec(text); match && !match[2]?.startsWith('//'); match = HEADER.exec(text)) {
    const [, name = '', value = ''] = match
    headers.push({ name: name.toLowerCase(), value, from: match.index, to: HEADER.lastIndex })
  }
  return headers
}

function trimHeader({ name, value, from, to }: Header, leftOut: Mail['leftOut']): Edit[] {
  // An analyst who defanged a name in a header meant it as an indicator.
  if (SENDER_HEADER.test(name) || (value.includes('[.]') && !RECIPIENT_HEADER.test(name))) return []
  if (RECIPIENT_HEADER.test(name)) {
    const addresses = value.split(/[\s<>,;"']+/).filter((word) => word.includes('@'))
    for (const written of addresses) leftOut.push({ offset: from, written, reason: 'recipient' })
  } else if (name === 'received') {
    // From "by" on, it speaks of the receiving side.
    const receiver = value.search(/\sby\s/i)
    return receiver < 0 ? [] : [{ from: from + name.length + 1 + receiver, to, text: '\n' }]
  } else if (!TECHNICAL_HEADER.test(name)) return []
  return [{ from, to, text: '\n' }]
}

/** Where the next boundary line starts, and where the line after it does. */
function findBoundary(text: string, offset: number, boundaries: Set<string>): [number, number] {
  const lines = /^--.*(?:\r?\n)?/gm
  lines.lastIndex = offset
  for (let line = lines.exec(text); line; line = lines.exec(text)) {
    if (boundaries.has(line[0].trimEnd())) return [line.index, lines.lastIndex]
  }
  return [text.length, text.length]
}

const decodeBytes = (bytes: string) => new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)))

function decodeQuotedPrintable(body: string, offset: number): Edit[] {
  const toByte = (escaped: string) => String.fromCharCode(Number.parseInt(escaped.slice(1), 16))
  const decode = (run: string) => decodeBytes(run.replace(/=\r?\n/g, '').replace(/=../g, toByte))
  return findEdits(body, /(?:=[0-9A-F]{2}|=\r?\n){1,1000}/g, decode, offset)
}

/** A mail program forgives wrong padding, and so must whoever looks for what its user saw. */
function decodeBase64(body: string): string | null {
  try {
    return decodeBytes(atob(body.replaceAll('=', '')))
  } catch {
    return null
  }
}
