// Finds the indicators in text that is already decoded and refanged. It reads each character a bounded number of times.
import { type Indicator, type IndicatorType, parseIndicator } from '../indicator.ts'
import { attempt } from '../invalid.ts'
import { toIp } from '../ip.ts'
import { parseWallet } from '../wallet.ts'
import { findLinkEnd } from './link-end.ts'
import { doubtDomain, isVersion, type Surroundings } from './names.ts'
import type { SkipReason } from './result.ts'

/** A stretch of the text. It is an indicator unless it has a `reason`. */
export interface Span {
  start: number
  end: number
  indicator?: Indicator
  reason?: SkipReason
  /** Where the scan goes on, if not at `end`. */
  resume?: number
}

interface Source {
  text: string
  isDefanged(start: number, end: number): boolean
}

const LONGEST_LINK = 8192
const LONGEST_WORD = 320

/** Scripts that put no space between words are left out, so that a name in the middle of a sentence is found. */
const LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]]`
const TOKEN = new RegExp(
  [
    String.raw`(?<ipv6>(?<![\w.])(?:[23fF][\da-fA-F]{3}|:)(?::[\da-fA-F]{0,4}){2,7}(?:(?:\.\d{1,3}){3})?(?:/\d{1,3})?(?!\w))`,
    String.raw`(?<phone>(?<![\w+=\/])\+[1-9](?:\)?[ \u00a0.\p{Pd}]?\(?\d){6,15}(?![\w@]|\.\d))`,
    String.raw`(?<ton>(?:0:[\da-fA-F]{64}|[EU]Q[\w+\/\-]{46})(?![\w+\/\-]))`,
    // A word: its dots stand alone, and an apostrophe belongs only to the name in an email address.
    String.raw`${LETTER}(?:[${LETTER}@+%\-]|\.(?=${LETTER})|'(?=[a-z.]{1,40}@)){0,${LONGEST_WORD}}`,
  ].join('|'),
  'gv',
)
const SLASHES = /:\/\//y
const WEB_SLASHES = /:[/\\]{1,3}/y
const REST_OF_WORD = /[\w@+%./=-]*/y
const HASHES: Record<number, IndicatorType> = { 32: 'md5', 40: 'sha1', 64: 'sha256' }

export function* scan(source: Source): Generator<Span> {
  const { text } = source
  const tokens = new RegExp(TOKEN)
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const { 0: word, index: start, groups = {} } = token
    if (word.length > LONGEST_WORD) {
      tokens.lastIndex += matchAt(REST_OF_WORD, text, tokens.lastIndex).length
      continue
    }
    const span = groups.ipv6 || groups.phone || groups.ton ? readValue(word, start) : readWord(source, word, start)
    if (!span) continue
    tokens.lastIndex = Math.max(span.resume ?? span.end, start + 1)
    if (span.indicator || span.reason) yield span
  }
}

function matchAt(sticky: RegExp, text: string, offset: number): string {
  sticky.lastIndex = offset
  return sticky.exec(text)?.[0] ?? ''
}

function toIndicator(text: string, type?: IndicatorType): Indicator | undefined {
  return attempt((value) => parseIndicator(value, type), text) ?? undefined
}

/** What was not valid after all is read again from its second character: `+203.0.113.9` is a line of a diff. */
function readValue(word: string, start: number): Span {
  const indicator = word.startsWith('+') && toIp(word.slice(1)) ? undefined : toIndicator(word)
  return { start, end: indicator || !word.startsWith('+') ? start + word.length : start, indicator }
}

function readAs(type: IndicatorType, text: string, start: number, end: number): Span {
  const indicator = end - start <= LONGEST_LINK ? toIndicator(text.slice(start, end), type) : undefined
  return indicator ? { start, end, indicator } : { start, end, reason: 'malformed' }
}

function readWord(source: Source, whole: string, start: number): Span | null {
  const { text } = source
  // A browser forgives a missing or a reversed slash after http.
  const slashes = matchAt(/https?$/i.test(whole) ? WEB_SLASHES : SLASHES, text, start + whole.length)
  if (slashes) return readLink(source, whole, start, slashes)
  // Underscores around a word are Markdown's emphasis.
  const lead = /^_+(?=.*_$)/.exec(whole)?.[0].length ?? 0
  const word = whole.slice(lead).replace(/(?<![_@+%-])[_@+%-]+$/, '')
  const [from, end] = [start + lead, start + lead + word.length]
  // A WebDAV share, as in `\\203.0.113.9@80\share`.
  const server = /^([^@]+\.[^@]+)@(?:ssl|\d+|ssl@\d+)$/i.exec(word)?.[1]
  if (server) return readName(source, server, from, false)
  if (/@.+\./.test(word)) return readEmail(source, word, from)
  if (word.includes('.'))
    return /[@+%]/.test(word) ? readFirstName(source, word, from) : readName(source, word, from, true)
  if (word.length < 26) return null
  const hash = HASHES[word.length]
  if (hash && /^[\da-f]+$/i.test(word)) return /^\d+$/.test(word) ? null : readAs(hash, text, from, end)
  // A hash that lost or gained a digit in copying.
  if (/^(?:[\da-f]{31,33}|[\da-f]{39,41}|[\da-f]{62,66})$/i.test(word) && /[a-f]/i.test(word)) {
    return { start: from, end, reason: 'malformed' }
  }
  return readWallet(source, word, from)
}

/** Of a word with signs that no name can hold, as a percent-encoded link is. The scan goes on after that name. */
function readFirstName(source: Source, word: string, start: number): Span | null {
  const names = word.replace(/%[\da-f]{2}|[@+%]/gi, (sign) => ' '.repeat(sign.length))
  const { 0: name = '', index = 0 } = /(?<![^ ])[^ .]*\.[^ ]*/.exec(names) ?? {}
  return readName(source, name, start + index, false) ?? { start, end: start + index + name.length }
}

function look({ text, isDefanged }: Source, start: number, end: number): Surroundings {
  const before = text.slice(Math.max(0, start - 32), start)
  return {
    before: before.slice(before.lastIndexOf('\n') + 1),
    after: text.slice(end, end + 16),
    isDefanged: isDefanged(start, end),
  }
}

/** `word` ends in the scheme. Of a link that is not for the web, such as `tcp://…`, the host is the indicator. */
function readLink(source: Source, word: string, wordStart: number, slashes: string): Span {
  const { text } = source
  const host = wordStart + word.length + slashes.length
  const scheme = /https?$/i.exec(word)?.[0]
  const start = host - slashes.length - (scheme ?? word).length
  const end = findLinkEnd(text, start, host)
  if (end === host) return { start, end }
  if (scheme) return readAs('url', text, start, end)
  const [, login = '', name = ''] = /^([^/\\]*@(?=[^/\\@]*\.)|\\*)([^/:?#@\\]*)/.exec(text.slice(host, end)) ?? []
  const from = host + login.length
  const span = name.includes('.') && name.length <= LONGEST_WORD && readName(source, name, from, false)
  return span ? { ...span, start: from, end } : { start, end }
}

const PASSWORD = /:[^\s<>"]*/y

function readEmail(source: Source, word: string, start: number): Span {
  const end = start + word.length
  const host = word.slice(word.lastIndexOf('@') + 1)
  // `root@203.0.113.9` and `left-pad@1.3.0` are no email addresses.
  if (!/\.\p{L}[^.]+$/u.test(host)) return { start, end: start + word.indexOf('@') + 1 }
  const reason = doubtDomain(host, { before: '', after: '', isDefanged: true })
  const span = reason ? { start, end, reason } : readAs('email', source.text, start, end)
  // What follows a colon is a password, which must not come back as a skipped word.
  return { ...span, resume: end + matchAt(PASSWORD, source.text, end).length }
}

const PORT = /:\d{1,5}(?!\w|\.\d)/y
const PREFIX = /\/\d{1,2}(?![\w/]|\.\w)/y
const PATH = /\/[^\s<>"'|,;)\]]|\?\w{1,64}=/y

/** A domain or an IPv4 address, with the port, the prefix or the path that follows it. */
function readName(source: Source, name: string, start: number, mayHavePath: boolean): Span | null {
  const { text } = source
  const nameEnd = start + name.length
  // In `203.0.113.9-203.0.113.20` and `203.0.113.9-C2`, an address ends at the hyphen.
  const first = /^\d{1,3}(?:\.\d{1,3}){3}(?=-[^.]*$|-[\d.]+$)/.exec(name)?.[0]
  if (first) return readName(source, first, start, false)
  const isAddress = /^\d{1,3}(?:\.\d{1,3}){3}$/.test(name)
  // Numbers, dates and abbreviations such as "e.g." are prose.
  if (!isAddress && !/\.(?:\p{L}[^.]+|7z)$/u.test(name)) return null
  const around = look(source, start, nameEnd)
  const reason = isAddress ? (isVersion(name, around) ? 'version' : null) : doubtDomain(name, around)
  const type = isAddress ? 'ip' : 'domain'
  // A dotted token, such as a JWT, is no name at all, and may be a secret.
  if (reason === 'unknown_suffix' && /[^.]{20}/.test(name)) return null
  if (reason) {
    const isJudgement = reason === 'ambiguous' || reason === 'code' || reason === 'version'
    return { start, end: nameEnd, reason, indicator: isJudgement ? toIndicator(name, type) : undefined }
  }
  const prefix = isAddress && mayHavePath ? matchAt(PREFIX, text, nameEnd) : ''
  if (prefix) return readAs('cidr', text, start, nameEnd + prefix.length)
  const end = nameEnd + matchAt(PORT, text, nameEnd).length
  const isLink = mayHavePath && matchAt(PATH, text, end)
  return isLink ? readAs('url', text, start, findLinkEnd(text, start, end)) : readAs(type, text, start, end)
}

const WALLET_SHAPE = /^(?:0x[\da-f]{40}|bc1\w{20,87}|[1-9A-Za-z]{26,44})$/i

function readWallet(source: Source, word: string, start: number): Span | null {
  const end = start + word.length
  const wallet = WALLET_SHAPE.test(word) && attempt(parseWallet, word)
  if (!wallet) return null
  // A Solana address has no checksum, so any key or token of its length would pass for one.
  const { before, after } = look(source, start, end)
  const isAlone = /^[\s*•-]*$/.test(before) && /^[ \t\r]*(?:\n|$)/.test(after)
  if (wallet.chain === 'solana' && !isAlone && !/\b(?:sol|solana|wallet|address)/i.test(before)) return null
  return { start, end, indicator: { type: 'wallet', value: wallet.address } }
}
