import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { DAY, SECOND, toIso } from '../../shared/platform/time.ts'

export type DateOrder = 'dmy' | 'mdy'

export class AmbiguousDate extends InvalidValue {}

const MONTHS = 'january february march april may june july august september october november december'.split(' ')
/** RFC 5322, section 4.3, and the commonest European ones. */
const ZONES: Record<string, string> = {
  est: '-0500',
  edt: '-0400',
  cst: '-0600',
  cdt: '-0500',
  mst: '-0700',
  mdt: '-0600',
  pst: '-0800',
  pdt: '-0700',
  cet: '+0100',
  cest: '+0200',
  gmt: 'Z',
  utc: 'Z',
  z: 'Z',
}
const TIME =
  /(?:^|[\st,]+|\sat\s)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(?:([ap])\.?m\.?)?\s*(?:(?:gmt|utc)?([+-]\d\d)(?::?(\d\d))?|(z|utc|gmt|[ecmp][sd]t|ces?t)\b)?/
const LONGEST_DATE = 100
/** Spreadsheets count days from 30 December 1899. */
const UNIX_EPOCH_SERIAL = 25_569
/** Chromium's cookie store counts microseconds from 1601. */
const CHROMIUM_EPOCH_MS = 11_644_473_600_000

/** A date in a spelling that the schema reads. One that is not recognised is returned for the schema to refuse. */
export function respellDate(value: string, order: DateOrder | undefined): string {
  if (value.length > LONGEST_DATE || /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?Z)?$/.test(value)) return value
  const text = value
    .toLowerCase()
    .replace(/\p{Pd}/gu, '-')
    .replace(/^(\d{8})t?(\d\d)(\d\d)(\d\d)(z?)$/, '$1 $2:$3:$4$5')
  if (/^\d+([.,]\d+)?$/.test(text) && !/^\d{8}$/.test(text))
    return respellNumber(Number(text.replace(',', '.'))) ?? value

  const time = TIME.exec(text)
  const day = readDay(time ? text.replace(time[0], ' ') : text, order)
  if (!day) return value
  if (!time) return day
  const [, hours = '', minutes, seconds = '00', fraction = '0', half, offset, offsetMinutes = '00', zone = 'z'] = time
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours)
  return `${day}T${pad(hour)}:${minutes}:${seconds}.${fraction}${offset ? offset + offsetMinutes : ZONES[zone]}`
}

function respellNumber(number: number): string | null {
  if (number > UNIX_EPOCH_SERIAL && number < 100_000)
    return toIso(Math.round(((number - UNIX_EPOCH_SERIAL) * DAY) / SECOND) * SECOND)
  if (number >= 1e8 && number < 1e10) return toIso(number * SECOND)
  if (number >= 1e15 && number < 1e16) return toIso(number / 1000)
  return number >= 1.2e16 && number < 2e16 ? toIso(number / 1000 - CHROMIUM_EPOCH_MS) : null
}

function readDay(text: string, order: DateOrder | undefined): string | null {
  const parts = text
    .replace(/^\s*(\d{4})(\d\d)(\d\d)\s*$/, '$1-$2-$3')
    .replace(/\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b|(?<=\d)(st|nd|rd|th)\b|[年月日]/g, ' ')
    .match(/\d+|\p{L}+/gu)
  if (parts?.length !== 3) return null
  const [first = '', second = '', third = ''] = parts
  const named = parts.findIndex((part) => /\D/.test(part))
  if (named >= 0) {
    const name = parts[named] ?? ''
    const month = MONTHS.findIndex((one) => name.length >= 3 && one.startsWith(name)) + 1
    const [before = '', after = ''] = parts.toSpliced(named, 1)
    return before.length === 4 ? toDay(before, month, after) : toDay(after, month, before)
  }
  if (first.length === 4) return toDay(first, second, third)
  const asDmy = toDay(third, second, first)
  const asMdy = toDay(third, first, second)
  if (order) return order === 'dmy' ? asDmy : asMdy
  if (asDmy && asMdy && asDmy !== asMdy)
    throw new AmbiguousDate(`could be ${asDmy} or ${asMdy}: give --date-order dmy or --date-order mdy`)
  return asDmy ?? asMdy
}

function toDay(year: string, month: string | number, day: string): string | null {
  if (!/^(\d\d){1,2}$/.test(year) || !(+month >= 1 && +month <= 12 && +day >= 1 && +day <= 31)) return null
  // POSIX's rule for a year of two digits.
  const century = year.length === 4 ? '' : Number(year) < 69 ? '20' : '19'
  return `${century}${year}-${pad(month)}-${pad(day)}`
}

function pad(number: string | number): string {
  return String(Number(number)).padStart(2, '0')
}
