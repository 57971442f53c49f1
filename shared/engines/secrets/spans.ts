import { Buffer } from 'node:buffer'
import { createLocator, decodeBase64, findBase64, type Range } from './base64.ts'
import { KeywordIndex } from './keywords.ts'
import { attemptMatch, createMatchers, type Matcher } from './matcher.ts'
import { rules } from './rules/index.ts'

export interface Span extends Range {
  matcher: Matcher
  /** Decoded, where the text has it in base64. */
  secret: string
  /** Of the range, in UTF-8 bytes. */
  length: number
}

/** How much of what precedes an encoded text is read with it, for the name that it is assigned to. */
const CONTEXT = 120
/** A longer encoded text in which no rule finds anything may still be a token as it stands. */
const LONGEST_PLAIN_VALUE = 30

let index: KeywordIndex<Matcher> | undefined

/** Where the rules match, in order. A vendor's rule wins over a generic one, and a decoded secret over its encoding. */
export function findSpans(text: string): Span[] {
  const { high, low } = matchRules(text)
  const encodedValues = low.filter(({ secret }) => /^[\w+/-]+={0,2}$/.test(secret))
  const valueEnds = new Map(encodedValues.map(({ start, end }) => [start, end]))
  const runs = findBase64(text)
  const decoded: Span[] = []
  const explained: Range[] = []
  for (const run of without(inOrder([...runs, ...without(encodedValues, runs)]), high)) {
    const plain = decodeBase64(text.slice(run.start, run.end))
    if (plain === null) continue
    const spans = matchDecoded(text, run, plain)
    const isWholeValue = valueEnds.get(run.start) === run.end && plain.length <= LONGEST_PLAIN_VALUE
    if (spans.length > 0 || isWholeValue) explained.push(run)
    for (const span of spans) decoded.push(span)
  }
  return inOrder([...high, ...decoded, ...without(low, explained)])
}

/** Reads `plain` as if it stood in the place of its encoding. */
function matchDecoded(text: string, run: Range, plain: string): Span[] {
  const before = text.slice(Math.max(0, run.start - CONTEXT), run.start)
  const { high, low } = matchRules(before + plain.trimEnd() + text.slice(run.end, run.end + 12))
  const spans = inOrder([...high, ...low]).filter(
    (span) => span.start >= before.length && span.start < before.length + plain.length,
  )
  const locate = createLocator(text, run)
  return spans.map((span) => {
    const start = locate(Math.floor(((span.start - before.length) * 4) / 3))
    const end = locate(Math.ceil(((span.end - before.length) * 4) / 3))
    return { ...span, start, end, length: end - start }
  })
}

function matchRules(text: string): { high: Span[]; low: Span[] } {
  index ??= new KeywordIndex(rules.flatMap(createMatchers))
  const found = { high: [] as Span[], low: [] as Span[] }
  const resumeAt = new Map<Matcher, number>()
  index.search(text, (matcher, position) => {
    const spans = found[matcher.rule.confidence]
    const taken = spans.at(-1)?.end ?? 0
    if (position < taken || position < (resumeAt.get(matcher) ?? 0)) return
    const attempt = attemptMatch(matcher, text, position)
    if (!attempt) return
    const { start, end } = attempt
    if (start === null || start < taken) resumeAt.set(matcher, end)
    else {
      const secret = text.slice(start, end)
      spans.push({ matcher, start, end, secret, length: Buffer.byteLength(secret) })
    }
  })
  return { high: found.high, low: without(found.low, found.high) }
}

function inOrder<T extends Range>(ranges: T[]): T[] {
  return ranges.sort((a, b) => a.start - b.start)
}

/** The ranges that overlap none of `others`. Both lists are in order. */
function without<T extends Range>(ranges: T[], others: Range[]): T[] {
  let next = 0
  return ranges.filter(({ start, end }) => {
    while ((others[next]?.end ?? Number.POSITIVE_INFINITY) <= start) next++
    return (others[next]?.start ?? end) >= end
  })
}
