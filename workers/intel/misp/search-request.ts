import * as z from 'zod'
import { parseInput } from '../../../shared/identifiers/validate.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { DAY, HOUR, MINUTE, parseTimestamp, SECOND } from '../../../shared/platform/time.ts'
import { termsField } from './terms.ts'

/** MISP's filters that mean nothing here. Ignoring one would return rows that the caller meant to exclude. */
const UNSUPPORTED_FILTERS = `org org_id orgc_id object_relation object_name object_template_uuid quickFilter searchall
  eventinfo event_tags threat_level_id analysis sharinggroup distribution first_seen last_seen date id value1 value2
  comment enforceWarninglist excludeDecayed score attackGalaxy`.split(/\s+/)

const AGE_UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND }

const scalar = z.union([z.string(), z.number(), z.boolean()])
const flag = scalar.transform(String).pipe(z.stringbool({ error: 'must be 0 or 1' }))
const flags = z.union([flag.transform((one) => [one]), z.array(flag).min(1)], 'must be 0, 1 or a list of both')
const count = scalar.transform(Number).pipe(z.int('must be a whole number').min(0).max(1e9))

/** Epoch seconds, an age such as `7d`, or a date. It gives the span that it names, in epoch ms. */
const moment = scalar.transform((sent, context) => {
  const text = String(sent).trim()
  const [, amount, unit] = /^(\d{1,12}(?:\.\d+)?)([dhms])?$/i.exec(text) ?? []
  const age = AGE_UNITS[unit?.toLowerCase() ?? '']
  const time = amount ? (age ? Date.now() - Number(amount) * age : Number(amount) * SECOND) : parseTimestamp(text)
  if (time === null) {
    context.addIssue({ code: 'custom', message: 'must be epoch seconds, an age such as 7d, or a date' })
    return z.NEVER
  }
  const start = Math.floor(time / SECOND) * SECOND
  return { start, end: start + (/^\d{4}-\d\d-\d\d$/.test(text) ? DAY : SECOND) }
})

/** One moment is an inclusive lower bound; two are a range, in either order. */
const period = z.union(
  [
    moment.transform(({ start }) => ({ start, end: undefined })),
    z
      .tuple([moment, moment])
      .transform(([a, b]) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) })),
  ],
  'must be epoch seconds, an age such as 7d, a date, or a list of two of them',
)

export const searchSchema = z
  .object({
    returnFormat: z.enum(['json', 'text']),
    page: count,
    limit: count,
    order: z.string().regex(/^(Attribute\.)?timestamp( +(asc|desc))?$/i, 'must be timestamp or timestamp desc'),
    value: termsField,
    type: termsField,
    category: termsField,
    tags: termsField,
    tag: termsField,
    uuid: termsField,
    eventid: termsField,
    to_ids: flags,
    deleted: flags,
    published: flags,
    from: moment,
    to: moment,
    last: period,
    timestamp: period,
    attribute_timestamp: period,
    event_timestamp: period,
    publish_timestamp: period,
  })
  .partial()

export type Search = z.output<typeof searchSchema>

const members = z.record(z.string(), z.unknown())

/** The body, which older clients wrap in `request`, wins over the query string. */
export function parseSearch(query: object, body: unknown): Search {
  const outer = parseInput(members, body)
  const sent = Object.entries({ ...query, ...parseInput(members, outer.request ?? outer) }).filter(
    ([, value]) => value !== null && value !== '',
  )
  // Clients send many of these switched off.
  const refused = sent.find(
    ([name, value]) => UNSUPPORTED_FILTERS.includes(name) && flag.safeParse(value).data !== false,
  )
  if (refused) throw new Refusal('invalid_request', `The filter ${refused[0]} is not supported.`)
  return parseInput(searchSchema, Object.fromEntries(sent))
}
