import { parseTimestamp, toIso } from '../../../shared/platform/time.ts'

/** Epoch microseconds as TAXII writes them: six fractional digits and Z. */
export function formatMicros(micros: number): string {
  return toIso(Math.floor(micros / 1000)).replace('Z', `${String(micros % 1000).padStart(3, '0')}Z`)
}

/** RFC 3339 of any precision, in epoch microseconds. A query string turns the plus of an offset into a space. */
export function parseMicros(text: string): number | null {
  const fraction = /:\d\d\.(\d+)/.exec(text)?.[1] ?? ''
  const whole = parseTimestamp(text.replace(/(:\d\d)\.\d+/, '$1').replace(/(:\d\d) (\d\d:?\d\d)$/, '$1+$2'))
  return whole === null ? null : whole * 1000 + Number(fraction.padEnd(6, '0').slice(0, 6))
}
