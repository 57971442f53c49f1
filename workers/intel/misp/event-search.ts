import { IN_EVENT } from '../../../shared/corpus/indicators/events.ts'
import { type Condition, findLastWithin, joinConditions } from '../../../shared/corpus/indicators/publications.ts'
import { selectSharedRank } from '../../../shared/corpus/tlp.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { streamPieces, writeEach } from '../stream.ts'
import { ATTRIBUTE_COLUMNS, type AttributeRow, toAttribute } from './attribute.ts'
import { limitTime, type Matching, toMatching } from './conditions.ts'
import { type EventRow, type FoundEvent, selectOfEvent, toEvent } from './event.ts'
import { between, openPage, type Page } from './paging.ts'
import { NO_STORE, PIECE, STRETCH } from './replies.ts'
import { type Period, type Search, toWholeDays } from './search-request.ts'

/** With the size of an event, this bounds the attributes on a numbered page. */
const LARGEST_PAGE = 100

/** The events in which an attribute matches, each with those that do. */
export async function searchEvents(env: Env<'CORPUS'>, search: Search, pull: string): Promise<Response> {
  if (search.returnFormat === 'text') {
    throw new Refusal('invalid_request', 'Events come only as json. For text, ask attributes/restSearch.')
  }
  const [page, matching] = await Promise.all([openPage(env, pull, search, LARGEST_PAGE), toMatching(env, search)])
  const { from, to, date, last, timestamp, attribute_timestamp, event_timestamp, publish_timestamp } = search
  const days = toWholeDays({ start: from?.start, end: to?.end })
  const where = [...matching.where, ...limitTime('added_at', [attribute_timestamp])]
  const periods = [days, date, last, timestamp, event_timestamp, publish_timestamp]
  const events = await findEvents(env, page, periods, { ...matching, where })
  const end = events.at(-1)
  if (end) await page.markEnd(end.last_at)

  async function* readPieces() {
    for (const some of groupBySize(events)) yield search.metadata ? some.map(toEvent) : await fill(env, some, where)
  }
  const pieces = writeEach(readPieces(), (Event) => JSON.stringify({ Event }), ',')
  const frame = { open: '{"response":[', between: ',', close: ']}' }
  return streamPieces(pieces, frame, { ...NO_STORE, 'content-type': 'application/json' })
}

/** It goes through the events by their timestamp, as many at a time as end within one stretch of publications. */
async function findEvents(
  env: Env<'CORPUS'>,
  page: Page,
  periods: (Period | undefined)[],
  matching: Matching,
): Promise<FoundEvent[]> {
  const wanted = page.offset + page.limit
  const events: FoundEvent[] = []
  for (let start = page.position; events.length < wanted; ) {
    const rest = [...between(page, 'added_at', start), ...limitTime('added_at', periods)]
    const last = matching.isNarrow ? null : await findLastWithin(env, { ...page, where: rest }, STRETCH)
    const within = [...between(page, 'last_at', start, last), ...limitTime('last_at', periods)]
    const found = await summariseEvents(env, within, matching)
    for (const event of page.newestFirst ? found.toReversed() : found) events.push(event)
    if (last === null) break
    start = last
  }
  return events.slice(page.offset, wanted)
}

async function summariseEvents(env: Env<'CORPUS'>, within: Condition[], matching: Matching): Promise<FoundEvent[]> {
  const [sql, ...values] = joinConditions([...within, ...matching.where])
  const pairs = matching.isNarrow
    ? `publications p CROSS JOIN events e ON e.id = ${selectOfEvent('e.id')}`
    : `events e CROSS JOIN publications p ON ${IN_EVENT}`
  const { results } = await env.CORPUS.prepare(
    `SELECT e.*, count(*) AS size, ${selectSharedRank('p.tlp')} AS tlp FROM ${pairs}
    WHERE ${sql} GROUP BY e.last_at ORDER BY e.last_at`,
  )
    .bind(...values)
    .all<FoundEvent>()
  return results
}

/** As many events at a time as one query can fill. */
function* groupBySize(events: FoundEvent[]): Generator<FoundEvent[]> {
  let [start, size] = [0, 0]
  for (const [index, event] of events.entries()) {
    size += event.size
    if (size < PIECE && index < events.length - 1) continue
    yield events.slice(start, index + 1)
    start = index + 1
    size = 0
  }
}

/** An event that has grown since it was found is given as it was then, so that its timestamp is a safe cursor. */
async function fill(env: Env<'CORPUS'>, events: FoundEvent[], where: Condition[]) {
  const [sql, ...values] = joinConditions(where)
  const { results } = await env.CORPUS.prepare(
    `WITH e AS MATERIALIZED (
      SELECT events.id, source, first_at, found.value ->> 1 AS last_at
      FROM json_each(?) found CROSS JOIN events ON events.id = found.value ->> 0
    )
    SELECT e.id AS event_id, p.*, ${ATTRIBUTE_COLUMNS} FROM e CROSS JOIN publications p ON ${IN_EVENT} WHERE ${sql}`,
  )
    .bind(JSON.stringify(events.map(({ id, last_at }) => [id, last_at])), ...values)
    .all<AttributeRow & { event_id: EventRow['id'] }>()
  const byEvent = Map.groupBy(results, (row) => row.event_id)
  return events.map((event) => ({
    ...toEvent(event),
    Attribute: (byEvent.get(event.id) ?? []).map((row) => toAttribute(row, String(event.id))),
  }))
}
