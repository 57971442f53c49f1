// What bulk-ioc is asked: a list, or a text to extract one from.
import { Buffer } from 'node:buffer'
import * as z from 'zod'
import { redactText } from '../../corpus/redact.ts'
import { extractIndicators } from '../../identifiers/extract/extract.ts'
import { SKIP_REASONS, type Skipped } from '../../identifiers/extract/result.ts'
import { readWith } from '../../identifiers/fields.ts'
import { type Indicator, parseIndicator } from '../../identifiers/indicator.ts'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { type Unwrapped, unwrap } from '../../identifiers/link-wrappers.ts'
import { refang } from '../../identifiers/refang.ts'

export const MOST_LISTED = 100
export const MOST_EXTRACTED = 500
export const LONGEST_TEXT_BYTES = 64 * 1024
const LONGEST_ITEM = 8192
const LONGEST_QUOTE = 120

export const skippedSchema = z.object({
  text: z.string(),
  line: z.int(),
  reason: z.enum([...(Object.keys(SKIP_REASONS) as (keyof typeof SKIP_REASONS)[]), 'over_limit']),
  detail: z.string(),
})
export type SkippedItem = z.infer<typeof skippedSchema>

export interface ExtractedItem extends Unwrapped {
  line: number
  /** Set on a word such as `invoice.zip`, which is looked up too and is a result only if it is listed. */
  doubt?: SkippedItem
}

export interface ReadText {
  items: ExtractedItem[]
  skipped: SkippedItem[]
}

/** An item that is no indicator is never repeated: it may be a card number or a password. */
function readItem(text: string): Indicator | { error: string } {
  try {
    if (text.length > LONGEST_ITEM) throw new InvalidValue(`is longer than ${LONGEST_ITEM} characters`)
    return parseIndicator(text.replace(/^\s*\*\./, ''))
  } catch (error) {
    if (error instanceof InvalidValue) return { error: error.message }
    throw error
  }
}

function readText(text: string): ReadText {
  if (Buffer.byteLength(text) > LONGEST_TEXT_BYTES)
    throw new InvalidValue(`may hold at most ${LONGEST_TEXT_BYTES} bytes`)
  const extraction = extractIndicators(text)
  const found = keepFirst(extraction.found, ({ value }) => value)
  const values = new Set(found.map(({ value }) => value))
  const items: ExtractedItem[] = found
    .slice(0, MOST_EXTRACTED)
    .map(({ type, value, wrappers, hiddenBy, line }) => ({ type, value, wrappers, hiddenBy, line }))
  const skipped = found.slice(MOST_EXTRACTED).map(({ value, line }): SkippedItem => {
    return {
      text: quote(value),
      line,
      reason: 'over_limit',
      detail: `It comes after the first ${MOST_EXTRACTED} indicators.`,
    }
  })
  for (const one of keepFirst(extraction.skipped, ({ written }) => written)) {
    const { otherwise, line } = one
    if (otherwise && values.has(otherwise.value)) continue
    if (otherwise && items.length < MOST_EXTRACTED)
      items.push({ ...unwrap(otherwise), line, doubt: describeSkipped(one) })
    else skipped.push(describeSkipped(one))
  }
  return { items: items.sort((a, b) => a.line - b.line), skipped }
}

function keepFirst<T>(items: T[], getKey: (item: T) => string): T[] {
  return [...Map.groupBy(items, getKey).values()].flatMap((same) => same.slice(0, 1))
}

function describeSkipped({ written, line, reason }: Skipped): SkippedItem {
  return { text: quote(written), line, reason, detail: `It ${SKIP_REASONS[reason]}.` }
}

const quote = (text: string) => redactText(refang(text.slice(0, LONGEST_ITEM))).slice(0, LONGEST_QUOTE)

const itemField = z
  .preprocess((value) => (typeof value === 'string' ? value : ''), z.string())
  .transform(readItem)
  .meta({ 'x-identifier': 'indicator' })

export const bulkIocInput = z
  .object({
    iocs: z.array(itemField).min(1).max(MOST_LISTED).nullish(),
    text: z
      .string()
      .transform(readWith(readText))
      .nullish()
      .describe(
        `A report, an email or cells of a spreadsheet, of up to 64 KiB. Its first ${MOST_EXTRACTED} indicators are matched.`,
      ),
  })
  .superRefine(({ iocs, text }, context) => {
    if (iocs?.some((item) => 'value' in item) || text?.items.some(({ doubt }) => !doubt)) return
    const [first] = iocs ?? []
    if (first && 'error' in first) context.addIssue({ code: 'custom', path: ['iocs', 0], message: first.error })
    else if (!text) context.addIssue({ code: 'custom', path: ['iocs'], message: 'or text is required' })
    else {
      const advice = text.items.length > 0 ? '. Send a name that may also be a file or code in iocs' : ''
      context.addIssue({ code: 'custom', path: ['text'], message: `holds no indicator${advice}` })
    }
  })
