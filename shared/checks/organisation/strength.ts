import { DAY, parseTimestamp } from '../../platform/time.ts'

/** Half for one occurrence, rising with its logarithm to all at `plenty`. */
export function byCount(count: number, plenty: number): number {
  return count > 0 ? Math.min(1, 0.5 + (0.5 * Math.log(count)) / Math.log(plenty)) : 0
}

/** All within a year, 70% within three, 40% after that. An unknown date counts as recent. */
export function byAge(date: string | null | undefined): number {
  const years = (Date.now() - (parseTimestamp(date) ?? Date.now())) / (365 * DAY)
  if (years <= 1) return 1
  return years <= 3 ? 0.7 : 0.4
}
