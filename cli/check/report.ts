import { redactText } from '../../shared/corpus/redact.ts'
import { extractIndicators } from '../../shared/identifiers/extract/extract.ts'
import { SKIP_REASONS } from '../../shared/identifiers/extract/result.ts'
import { parseIndicator } from '../../shared/identifiers/indicator.ts'
import { attempt } from '../../shared/identifiers/invalid.ts'
import { warn } from '../output.ts'
import type { Value } from './values.ts'

/** The check that takes whatever indicators a text holds. */
export const REPORT_CHECK = 'bulk-ioc'

const MOST_NAMED = 10
const LONGEST_QUOTE = 60

export function isIndicator(value: Value): boolean {
  const text = 'text' in value ? value.text.replace(/^\*\./, '') : ''
  return !/\s/.test(text) && attempt(parseIndicator, text) !== null
}

/** The indicators of a report, each once. The text stays on this machine, and what was passed over is named. */
export function readReport(text: string, toPlace: (line: number) => string): Value[] {
  const { found, skipped } = extractIndicators(text)
  const values = [...Map.groupBy(found, ({ value }) => value)].map(([text, [first]]) => {
    return { place: toPlace(first?.line ?? 1), text }
  })
  const unread = skipped.filter(({ reason }) => reason === 'attachment')
  for (const [reason, same] of Map.groupBy(skipped, (one) => one.reason)) {
    if (reason === 'attachment') continue
    const names = [...new Set(same.map(({ written }) => redactText(written).slice(0, LONGEST_QUOTE)))]
    const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : ''
    warn(`Not checked, as it ${SKIP_REASONS[reason]}: ${names.slice(0, MOST_NAMED).join(', ')}${more}`)
  }
  return [...values, ...unread.map(({ line }) => ({ place: toPlace(line), fault: `It ${SKIP_REASONS.attachment}.` }))]
}

/** A value that is more than an indicator stands for those in it. One that holds none stays, to be refused. */
export function expandProse(values: Value[]): Value[] {
  return values.flatMap((value) => {
    const found = 'text' in value && !isIndicator(value) ? readReport(value.text, () => value.place) : []
    return found.length > 0 ? found : value
  })
}
