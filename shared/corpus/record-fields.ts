import * as z from 'zod'
import { parseTimestamp } from '../platform/time.ts'

const YEAR_2286_SECONDS = 1e10
const YEAR_10000_MS = 253_402_300_800_000

/** Exports write a missing value as null or as an empty cell. */
export function optional<T extends z.ZodType>(field: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), field.optional()).optional()
}

export function label(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters')
}

/** ISO 8601, or epoch seconds or milliseconds. It gives epoch milliseconds. */
export const timeField = z.union([z.string(), z.number()]).transform((value, context) => {
  const epoch = typeof value === 'number' || /^(0|\d{9,13})$/.test(value) ? Number(value) : null
  const time = epoch === null ? parseTimestamp(String(value)) : epoch * (epoch < YEAR_2286_SECONDS ? 1000 : 1)
  if (time !== null && time >= 0 && time < YEAR_10000_MS) return Math.round(time)
  context.addIssue({ code: 'custom', message: 'must be a date such as 2026-01-31 or 2026-01-31T09:30:00Z' })
  return z.NEVER
})

/** 0 to 100. A fraction between 0 and 1 is read as a share. */
export const confidenceField = z
  .preprocess((value) => (typeof value === 'string' ? Number(value) : value), z.number().min(0).max(100))
  .transform((value) => Math.round(value < 1 ? value * 100 : value))

export function digits(pattern: RegExp, message: string): z.ZodType<string> {
  return z.preprocess(
    (value) => (typeof value === 'number' ? String(value) : value),
    z.string().trim().regex(pattern, message),
  )
}
