import { stripVTControlCharacters } from 'node:util'
import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { type DateOrder, respellDate } from './dates.ts'

const MISSING = /^(|-+|–|—|\?|n\/a|na|#n\/a|nan|nat|null|\(null\)|<na>|nil|none|\\n|undefined)$/i

const LABELS = ['malware', 'threat_actor', 'group', 'family']

/** A cell without what spreadsheets wrap it in. Undefined stands for every spelling of "no value". */
export function cleanCell(value: unknown): unknown {
  if (typeof value !== 'string') return value ?? undefined
  const text = value
    .replace(/[\u200b\u200e\u200f\ufeff]|\0+$/g, '')
    .trim()
    .replace(/^="(.*)"$|^'(.*?)'?$|^[“‘](.*)[”’]$/, '$1$2$3')
  return MISSING.test(text) ? undefined : text
}

export function isTimeField(field: string): boolean {
  return /(_at|_seen|^discovered)$/.test(field)
}

/** A cell in the form that its field's schema reads. */
export function respellCell(field: string, value: unknown, dateOrder: DateOrder | undefined): unknown {
  if (field === 'phones' || field === 'domains') return toList(value, field === 'phones' ? /[,;|\n]/ : /[,;|\s]/)
  if (Array.isArray(value)) return value.length <= 1 || field === 'reference' ? cleanCell(value[0]) : value
  if (typeof value !== 'string' && typeof value !== 'number') return value
  const text = String(value)
  if (LABELS.includes(field)) return stripVTControlCharacters(text).replace(/\s+/g, ' ')
  if (isTimeField(field)) {
    // Browsers give a cookie that lasts for the session an expiry of 0.
    const isOpenEnded = field === 'expires_at' && /^(0|-1|session|never)$/i.test(text)
    return isOpenEnded ? undefined : respellDate(text.replace(/\s+/g, ' '), dateOrder)
  }
  if (field === 'confidence') return toConfidence(text)
  if (field === 'bin') return toDigits(text)
  if (field === 'last4') return toDigits(text).replace(/^\d{1,3}$/, (digits) => digits.padStart(4, '0'))
  if (field === 'agentic')
    return text.replace(/^(wahr|vrai|verdadero|t|1\.0)$/i, 'true').replace(/^(falsch|faux|falso|f|0\.0)$/i, 'false')
  return text
}

/** A number without its grouping, or the `.0` of a column that was once numeric. */
export function toDigits(text: string): string {
  if (/^\d([.,]\d+)?e\+?\d+$/i.test(text))
    throw new InvalidValue('was rounded by a spreadsheet, and has lost digits: export that column as text')
  return text.replace(/[.,]00?$/, '').replace(/[\s,.'’-]/g, '')
}

function toConfidence(text: string): unknown {
  const level = ['low', 'medium', 'high'].indexOf(text.toLowerCase())
  // STIX 2.1, appendix A.
  if (level >= 0) return [15, 50, 85][level]
  const number = text.replace(',', '.')
  return number.endsWith('%') ? Math.round(Number(number.slice(0, -1))) : number
}

function toList(value: unknown, separator: RegExp): unknown[] {
  const items = Array.isArray(value)
    ? value
    : String(value)
        .replace(/^\[(.*)\]$/s, '$1')
        .replaceAll('"', '')
        .split(separator)
  return items.map(cleanCell).filter((item) => item !== undefined)
}
