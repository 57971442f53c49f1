import { afterEach, expect, test, vi } from 'vitest'
import { AmbiguousDate, respellDate } from './dates.ts'

afterEach(() => vi.unstubAllEnvs())

// On this day the clocks of New York skip from 2:00 to 3:00.
test.each([
  ['8 Mar 2026', '2026-03-08T00:00:00.000Z'],
  ['20260308T023015', '2026-03-08T02:30:15.000Z'],
  ['Sunday, March 8th, 2026 at 2:30 pm', '2026-03-08T14:30:00.000Z'],
  ['2026/3/8 12:05 AM', '2026-03-08T00:05:00.000Z'],
  ['2026-03-08 02:30:15,123999 +05:30', '2026-03-07T21:00:15.123Z'],
  ['Sun, 08 Mar 2026 02:30:00 EST', '2026-03-08T07:30:00.000Z'],
  ['2026年3月8日 24:00', '2026-03-09T00:00:00.000Z'],
  ['8-Sept-68', '2068-09-08T00:00:00.000Z'],
  ['1/13/70', '1970-01-13T00:00:00.000Z'],
  ['46089', '2026-03-08T00:00:00.000Z'],
])('%s is the same instant in every zone', (text, instant) => {
  for (const zone of ['UTC', 'America/New_York', 'Pacific/Kiritimati']) {
    vi.stubEnv('TZ', zone)
    expect(respellDate(text, undefined)).toBe(instant)
  }
})

test.each(['31/2/2026', '8 junk 2026', '1/1/202', '2026-03-08 25:00'])(
  '%s is left for the schema to refuse',
  (text) => {
    expect(respellDate(text, undefined)).toBe(text)
  },
)

test('a date that fits both orders needs one', () => {
  expect(() => respellDate('04/03/2026', undefined)).toThrow(AmbiguousDate)
  expect(respellDate('04/03/2026', 'dmy')).toBe('2026-03-04T00:00:00.000Z')
})
