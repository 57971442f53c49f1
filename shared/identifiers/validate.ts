import type * as z from 'zod'
import { Refusal } from '../platform/errors.ts'

/** `missing` names the field, where the reason is that one was left out. */
export type Validation<T> = { ok: true; value: T } | { ok: false; reason: string; missing?: string }

/** Checks a value against a schema. The reason is a sentence that names the field and never repeats its value. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, subject = 'The request'): Validation<T> {
  const result = schema.safeParse(value, { error: describeIssue })
  if (result.success) return { ok: true, value: result.data }
  const { path = [], message = 'is not valid' } = result.error.issues[0] ?? {}
  const field = path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${String(step)}`))
    .join('')
  return { ok: false, reason: `${field || subject} ${message}.`, ...(message === REQUIRED && { missing: field }) }
}

/** As `validate`, refusing with a 400. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = validate(schema, value)
  if (!result.ok) throw new Refusal('invalid_request', result.reason)
  return result.value
}

const REQUIRED = 'is required'
const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  object: 'an object',
  record: 'an object',
  int: 'a whole number',
  boolean: 'true or false',
}
const UNITS: Record<string, string> = { string: 'characters', array: 'items' }

function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return REQUIRED
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`
    case 'too_big':
      return UNITS[issue.origin]
        ? `may hold at most ${issue.maximum} ${UNITS[issue.origin]}`
        : `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`
    case 'too_small':
      if (!UNITS[issue.origin]) return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
      return issue.minimum === 1 ? 'must not be empty' : `must hold at least ${issue.minimum} ${UNITS[issue.origin]}`
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`
    case 'invalid_union':
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(', ')}` : 'is not in an accepted form'
    case 'invalid_format':
      return issue.format === 'regex' ? `must match ${issue.pattern}` : `must be a valid ${issue.format}`
    default:
      return 'is not valid'
  }
}
