import { utc } from '@date-fns/utc'
import { format } from 'date-fns/format'
import { isValid } from 'date-fns/isValid'
import { parse } from 'date-fns/parse'
import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { DAY, SECOND, toIso } from '../../shared/platform/time.ts'

export type DateOrder = 'dmy' | 'mdy'

export class AmbiguousDate extends InvalidValue {}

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
/** A year of two digits lies within 50 years of this, which gives POSIX's range of 1969 to 2068. */
const PIVOT = Date.UTC(2019, 0)
const LONGEST_DATE = 100
/** Spreadsheets count days from 30 December 1899. */
const UNIX_EPOCH_SERIAL = 25_569
/** Chromium's cookie store counts microseconds from 1601. */
const CHROMIUM_EPOCH_MS = 11_644_473_600_000

/** A date in a spelling that the schema reads. One that is not recognised is returned for the schema to refuse. */
export function respellDate(value: string, order: DateOrder | undefined): string {
  if (value.length > LONGEST_DATE || /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?Z?)?$/.test(value)) return value
  const text = value
    .toLowerCase()
    .replace(/\p{Pd}/gu, '-')
    .replace(/^(\d{8})t?(\d\d)(\d\d)(\d\d)(z?)$/, '$1 $2:$3:$4$5')
  if (/^\d+([.,]\d+)?$/.test(text) && !/^\d{8}$/.test(text))
    return respellNumber(Number(text.replace(',', '.'))) ?? value

  const time = TIME.exec(text)
  const day = readDay(time ? text.replace(time[0], ' ') : text, order)
  return (day && time ? readTime(day, time) : day)?.toISOString() ?? value
}

/** The first pattern that fits, read in UTC. */
function parseAny(text: string, patterns: string[], reference: Date | number = PIVOT): Date | undefined {
  return patterns.map((pattern) => parse(text, pattern, reference, { in: utc })).find(isValid)
}

function readTime(day: Date, time: RegExpExecArray): Date | undefined {
  const [, hours, minutes, seconds = '00', fraction = '', half, offset, offsetMinutes = '00', zone = 'z'] = time
  if (Math.abs(Number(offset)) > 23 || Number(offsetMinutes) > 59) return undefined
  const rest = `${minutes}:${seconds}.${fraction.padEnd(3, '0').slice(0, 3)} ${offset ? offset + offsetMinutes : ZONES[zone]}`
  if (`${hours}:${rest}`.startsWith('24:00:00.000')) return parseAny(rest, ['mm:ss.SSS XX'], new Date(+day + DAY))
  // People also write 0:30 am and 13:30 pm.
  const clocks = half ? ['a h', 'a K', "'p' H"] : ['H']
  const patterns = clocks.map((clock) => `${clock}:mm:ss.SSS XX`)
  return parseAny(`${half ? `${half} ` : ''}${hours}:${rest}`, patterns, day)
}

function respellNumber(number: number): string | null {
  if (number > UNIX_EPOCH_SERIAL && number < 100_000)
    return toIso(Math.round(((number - UNIX_EPOCH_SERIAL) * DAY) / SECOND) * SECOND)
  if (number >= 1e8 && number < 1e10) return toIso(number * SECOND)
  if (number >= 1e15 && number < 1e16) return toIso(number / 1000)
  return number >= 1.2e16 && number < 2e16 ? toIso(number / 1000 - CHROMIUM_EPOCH_MS) : null
}

function readDay(text: string, order: DateOrder | undefined): Date | undefined {
  const parts = text
    .replace(/^\s*(\d{4})(\d\d)(\d\d)\s*$/, '$1-$2-$3')
    .replace(/\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b|(?<=\d)(st|nd|rd|th)\b|[年月日]/g, ' ')
    .match(/\d+|\p{L}+/gu)
  if (parts?.length !== 3) return undefined
  const name = parts.find((part) => /\D/.test(part))
  if (name) return readNamedDay(name, parts.toSpliced(parts.indexOf(name), 1))
  const [first = '', second = '', third = ''] = parts
  if (first.length === 4) return toDay(first, second, third)
  const asDmy = toDay(third, second, first)
  const asMdy = toDay(third, first, second)
  if (order) return order === 'dmy' ? asDmy : asMdy
  if (asDmy && asMdy && +asDmy !== +asMdy) {
    const readings = [asDmy, asMdy].map((day) => format(day, 'yyyy-MM-dd', { in: utc })).join(' or ')
    throw new AmbiguousDate(`could be ${readings}: give --date-order dmy or --date-order mdy`)
  }
  return asDmy ?? asMdy
}

/** A month's name may be cut anywhere after its third letter, as in "Sept". */
function readNamedDay(name: string, [before = '', after = '']: string[]): Date | undefined {
  const month = name.slice(0, 3)
  const day = before.length === 4 ? toDay(before, month, after, 'MMM') : toDay(after, month, before, 'MMM')
  return day && name.length >= 3 && format(day, 'MMMM', { in: utc }).toLowerCase().startsWith(name) ? day : undefined
}

function toDay(year: string, month: string, day: string, monthPattern = 'M'): Date | undefined {
  if (year.length !== 2 && year.length !== 4) return undefined
  return parseAny(`${year} ${month} ${day}`, [`${'y'.repeat(year.length)} ${monthPattern} d`])
}
