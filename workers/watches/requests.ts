// The requests that make and change a watch, and their replies.
import * as z from 'zod'
import { domainField } from '../../shared/identifiers/fields.ts'
import { usd } from '../../shared/platform/money.ts'
import { EVERY, watchSchema } from '../../shared/watches/schemas.ts'
import { SUBJECTS_PER_CALL, type WatchOptions } from '../../shared/watches/watch.ts'
import { watchableChecks } from '../../shared/watches/watchable.ts'

const MOST_CHECKS = 100

/** A list's length is checked after its items, and the faults of a million of them would not fit an isolate. */
function boundedList<Item extends z.ZodType>(item: Item, most: number, least = 0) {
  const cut = (list: z.input<Item>[]) => (Array.isArray(list) ? list.slice(0, most + 1) : list)
  return z.preprocess(cut, (least > 0 ? z.array(item).min(least) : z.array(item)).max(most))
}

const subjectField = z.union(
  [z.string(), z.object({ value: z.string(), ref: z.string().max(200).nullish() })],
  'must be a string, or an object whose value and ref are strings',
)
const subjectsField = boundedList(subjectField, SUBJECTS_PER_CALL)

const keywordField = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}-]{2,62}$/u, 'must be 3 to 63 letters, digits and hyphens, as in a domain name')

const optionsSchema = z.object({
  checks: boundedList(z.enum(watchableChecks.map(({ name }) => name)), MOST_CHECKS, 1).describe(
    'Each is run on the subjects of its own kind: emails, phones, domains or wallets.',
  ),
  every: z.enum(EVERY).optional().describe('`week` by default. `once` is an audit, and a month is 30 days.'),
  label: z.string().max(200).nullish(),
  monthly_limit_usd: z
    .number()
    .min(0)
    .max(1e9)
    .nullish()
    .describe('The watch pauses before the list price of its verdicts in a UTC month would pass this.'),
  keywords: boundedList(keywordField, 50).optional().describe('Matched against new names, beside the watched domains.'),
  allow: boundedList(domainField, 500).optional().describe('Nothing at or under these domains is a lookalike.'),
})

const readingShape = {
  rejected: z.array(z.object({ index: z.int(), reason: z.string() })),
  duplicates: z
    .array(z.object({ index: z.int(), same_as: z.int() }))
    .describe('Subjects that repeat an earlier one of the list. They are checked once, under the earlier `ref`.'),
}

export const newWatchSchema = optionsSchema.extend({
  subjects: boundedList(subjectField, SUBJECTS_PER_CALL, 1).describe(
    '`ref` is your own label, such as a staff number. Add more with `update`.',
  ),
  dry_run: z.boolean().optional().describe('Only reads the subjects, and tells the price and the time.'),
})

export const createdWatchSchema = z.object({
  watch_id: z.string().nullable(),
  subject_count: z.int(),
  ...readingShape,
  cost_per_run_usd: z.number().describe('At list price, if every pair gets a verdict.'),
  estimated_seconds: z.int().describe("From the providers' budgets, of which a watch takes at most half."),
  warnings: z.array(z.string()).describe('Checks that would give no full verdict here, or that no subject is for.'),
})

export const watchChangeSchema = optionsSchema.partial().extend({
  add: subjectsField
    .optional()
    .describe('They are checked at once. One that is watched already only takes the new `ref`.'),
  remove: subjectsField.optional().describe('Their findings go with them.'),
  paused: z.boolean().optional(),
})

export const changedWatchSchema = watchSchema.extend(readingShape)

/** Only those that were sent. */
export function toOptions(sent: Partial<z.output<typeof optionsSchema>>): Partial<WatchOptions> {
  const { checks, every, label, monthly_limit_usd: limit, keywords, allow } = sent
  return {
    ...(checks && { checks: [...new Set(checks)] }),
    ...(every && { every }),
    ...(label !== undefined && { label }),
    ...(limit !== undefined && { monthlyLimit: limit === null ? null : usd(limit) }),
    ...(keywords && { keywords: [...new Set(keywords)] }),
    ...(allow && { allow: [...new Set(allow)] }),
  }
}
