// Reads a list of indicators line by line, for the importer and for `FEED_LISTS`.
import { parseIndicator } from '../../identifiers/indicator.ts'
import { attempt } from '../../identifiers/invalid.ts'
import { refang } from '../../identifiers/refang.ts'
import { readBlockerRule } from './blocker-rules.ts'
import { IN_ALLOW_LIST, type ListEntry, MARKED_HARMLESS } from './entry.ts'
import { namesAllowList, namesDenyList, saysHarmless } from './harmless.ts'

const LONGEST_VALUE = 8192

export function isComment(text: string): boolean {
  return /^\s*(#|\/\/|;|!|--\s)/.test(text)
}

export function isIndicator(text: string): boolean {
  return text.length <= LONGEST_VALUE && attempt((value) => parseIndicator(value), text.replace(/^\*\./, '')) !== null
}

/** A line without its comment, quotes and closing comma. It is empty where nothing else is left. */
export function toEntry(text: string): string {
  if (isComment(text)) return ''
  return text
    .replace(/\s(#|;|\/\/).*|[\u200b\ufeff]/g, '')
    .trim()
    .replace(/^"(.*)"[,;]?$|(?<![,;])[,;]+$/, '$1')
}

/**
 * Gives a function that is called with each line in turn. Words after a value are a remark. After a URL they could be
 * a login, so there they are refused unless the list is known to hold indicators.
 */
export function createListReader({ isKnownList = false } = {}): (text: string) => ListEntry[] {
  let isAllowing = false
  return (text) => {
    const entry = toEntry(text)
    // A heading such as `# Allowed` or `[whitelist]` holds until one such as `# Blocked`.
    const heading = entry.includes('.') ? '' : text
    if (namesAllowList(heading) || namesDenyList(heading)) {
      isAllowing = namesAllowList(heading)
      return []
    }
    if (!entry) return []
    const entries = readBlockerRule(entry) ?? readValues(entry, isKnownList)
    const remark = /\s(.*)/.exec(text.trim())?.[1]
    const skipped = isAllowing ? IN_ALLOW_LIST : remark && saysHarmless(remark) && MARKED_HARMLESS
    return skipped ? entries.map(() => ({ skipped })) : entries
  }
}

function readValues(entry: string, isKnownList: boolean): ListEntry[] {
  if (!/\s/.test(entry)) return [{ value: entry }]
  const [value = '', ...rest] = refang(entry).split(/[,;]?\s+/, 1000)
  // A phone number is written with spaces.
  if (rest.length === 0 || !isIndicator(value) || (value.startsWith('+') && isIndicator(entry)))
    return [{ value: entry }]
  if (isKnownList) return [{ value }]
  // No one defangs the site in a list of logins.
  const isPlain = entry.startsWith(value)
  const mayBeLogin = isPlain && (/[/@]/.test(value.replace(/\/\d{1,3}$/, '')) || entry.includes('\t'))
  const holdsMore = mayBeLogin || rest.some((word) => word.includes('@') || (isIndicator(word) && !/^\w+$/.test(value)))
  return [holdsMore ? { fault: 'The line holds more than one value. A table needs a header row.' } : { value }]
}
