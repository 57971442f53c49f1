import * as z from 'zod'
import { FIRST_SOURCE, IN_EVENT } from '../../../shared/corpus/indicators/events.ts'
import { type Condition, readUuids, writeUuid } from '../../../shared/corpus/indicators/publications.ts'
import { fromTlpRank } from '../../../shared/corpus/tlp.ts'
import { DAY, toIso } from '../../../shared/platform/time.ts'

/** A row of `events`; the schema says what each column is. */
export interface EventRow {
  id: number
  nonce: string
  source: string
  day: number
  part: number
  last_at: number
}

/** An event with what its matching attributes come to. */
export type FoundEvent = EventRow & { size: number; tlp: number }

export const ORGANISATION = { id: '1', name: 'Redshank', uuid: '0c6f3b1e-8a52-4d97-b6e4-27f9d1a5c830' }
const OWNERSHIP = { org_id: ORGANISATION.id, orgc_id: ORGANISATION.id, distribution: '0' }

/** In a filter it stands for every event. It also takes an attribute that an upgrade has yet to file. */
const WHOLE_FEED = {
  id: '1',
  uuid: 'b3d5e0c4-71a9-4f26-8e3b-0a9c6d27f415',
  info: 'Redshank indicators of compromise',
  ...OWNERSHIP,
}

/** Every event has it. By default misp2sentinel takes no event that lacks it. */
export const COMPLETE_TAG = 'workflow:state="complete"'

/** SQL for an expression over the event `e` that holds the publication `p`. */
export const selectOfEvent = (
  expression: string,
): string => `(SELECT iif(${IN_EVENT}, ${expression}, NULL) FROM events e
  WHERE e.source = ${FIRST_SOURCE} AND e.first_at <= p.added_at ORDER BY e.first_at DESC LIMIT 1)`

/** Publications in the events that these ids or UUIDs name. */
export function isInEvents(names: string[]): Condition {
  if (names.includes(WHOLE_FEED.id) || names.includes(WHOLE_FEED.uuid)) return ['true']
  const pairs = [
    ...readUuids(names, 'event'),
    ...names.filter((name) => /^\d+$/.test(name)).map((id) => [Number(id), null]),
  ]
  const versions = `SELECT p.added_at FROM json_each(?) pair
    CROSS JOIN events e ON e.id = pair.value ->> 0 AND e.nonce = coalesce(pair.value ->> 1, e.nonce)
    CROSS JOIN publications p ON ${IN_EVENT}`
  return [`added_at IN (${versions})`, JSON.stringify(pairs)]
}

export const tagSchema = z.object({ name: z.string(), local: z.boolean() })
export const toTag = (name: string): z.infer<typeof tagSchema> => ({ name, local: false })

export const eventHeadSchema = z.object({
  id: z.string(),
  uuid: z.string(),
  info: z.string(),
  org_id: z.string(),
  orgc_id: z.string(),
  distribution: z.string(),
})
export type EventHead = z.infer<typeof eventHeadSchema>

const getDate = ({ day }: EventRow) => toIso(day * DAY).slice(0, 10)

/** What an attribute says of its event. */
export function toEventHead(row: EventRow | null): EventHead {
  if (!row) return WHOLE_FEED
  const part = row.part > 0 ? `, part ${row.part + 1}` : ''
  const info = `${row.source || 'Withdrawn'} indicators of ${getDate(row)}${part}`
  return { id: String(row.id), uuid: writeUuid(row.nonce, row.id, 'event'), info, ...OWNERSHIP }
}

const organisationSchema = z.object({ id: z.string(), name: z.string(), uuid: z.string() })
const alwaysEmpty = z.array(z.unknown()).max(0)

export const eventSchema = eventHeadSchema.extend({
  date: z.string(),
  timestamp: z.string(),
  publish_timestamp: z.string(),
  published: z.boolean(),
  threat_level_id: z.string(),
  analysis: z.string(),
  attribute_count: z.string(),
  Org: organisationSchema,
  Orgc: organisationSchema,
  Tag: z.array(tagSchema),
  Object: alwaysEmpty,
  Galaxy: alwaysEmpty,
  RelatedEvent: alwaysEmpty,
})

/** The empty lists are there because connectors fail without them. */
export function toEvent(row: FoundEvent): z.infer<typeof eventSchema> {
  const timestamp = String(Math.floor(row.last_at / 1e6))
  const tlp = fromTlpRank(row.tlp)
  return {
    ...toEventHead(row),
    date: getDate(row),
    timestamp,
    publish_timestamp: timestamp,
    published: true,
    // MISP's codes for "undefined" and "completed".
    threat_level_id: '4',
    analysis: '2',
    attribute_count: String(row.size),
    Org: ORGANISATION,
    Orgc: ORGANISATION,
    Tag: [COMPLETE_TAG, ...(tlp ? [`tlp:${tlp}`] : [])].map(toTag),
    Object: [],
    Galaxy: [],
    RelatedEvent: [],
  }
}
