import {
  type Condition,
  findLastWithin,
  listPublications,
  type Selection,
} from '../../../shared/corpus/indicators/publications.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { streamPieces, writeEach } from '../stream.ts'
import { ATTRIBUTE_COLUMNS, type AttributeRow, toAttribute } from './attribute.ts'
import { limitTime, toMatching } from './conditions.ts'
import { type EventHead, selectOfEvent, toEventHead } from './event.ts'
import { between, openPage } from './paging.ts'
import { NO_STORE, PIECE, STRETCH } from './replies.ts'
import { countSearchPatterns, type Search } from './search-request.ts'

type Row = AttributeRow & { event: string | null }

const EVENT_COLUMN = `${selectOfEvent("json_object('id', e.id, 'nonce', e.nonce, 'source', e.source, 'day', e.day, 'part', e.part)")} AS event`

/** Without a limit MISP answers with every match, so the reply is streamed a piece at a time. */
export function searchAttributes(env: Env<'CORPUS'>, search: Search, pull: string): Promise<Response> {
  const pieces = readPieces(env, search, pull)
  if (search.returnFormat === 'text') {
    const lines = writeEach(pieces, (row) => `${row.value}\n`)
    return streamPieces(lines, {}, { ...NO_STORE, 'content-type': 'text/plain' })
  }
  const heads = new Map<string | null, EventHead>()
  const write = (row: Row) => {
    const Event = heads.get(row.event) ?? toEventHead(JSON.parse(row.event ?? 'null'))
    heads.set(row.event, Event)
    return JSON.stringify({ ...toAttribute(row, Event.id), Event })
  }
  const frame = { open: '{"response":{"Attribute":[', between: ',', close: ']}}' }
  return streamPieces(writeEach(pieces, write, ','), frame, { ...NO_STORE, 'content-type': 'application/json' })
}

async function* readPieces(env: Env<'CORPUS'>, search: Search, pull: string): AsyncGenerator<Row[]> {
  const [page, { where }] = await Promise.all([openPage(env, pull, search), toMatching(env, search)])
  const { from, to, date, last, timestamp, attribute_timestamp, event_timestamp, publish_timestamp } = search
  const periods = [date, last, timestamp, attribute_timestamp, event_timestamp, publish_timestamp]
  const period = [
    ...between(page, 'added_at', page.position),
    ...limitTime('added_at', [{ start: from?.start, end: to?.end }, ...periods]),
  ]
  const selection = { ...page, where: [...period, ...where], columns: [...ATTRIBUTE_COLUMNS, EVENT_COLUMN] }
  const pieces =
    countSearchPatterns(search) > 0 ? readByStretches(env, selection, period) : readSelection(env, selection)
  let end: number | undefined
  for await (const rows of pieces) {
    end = rows.at(-1)?.added_at ?? end
    yield rows
  }
  if (end) await page.markEnd(end)
}

async function* readSelection(env: Env<'CORPUS'>, selection: Selection): AsyncGenerator<Row[]> {
  let { where, offset } = selection
  for (let left = selection.limit; left > 0; left -= PIECE) {
    const rows = await listPublications<Row>(env, { ...selection, where, offset, limit: Math.min(left, PIECE) })
    yield rows
    if (rows.length < PIECE) return
    where = [...between(selection, 'added_at', rows.at(-1)?.added_at), ...selection.where]
    offset = 0
  }
}

/** The same rows, from many short queries. Earlier pages are read and dropped, since no query sees them all. */
async function* readByStretches(env: Env<'CORPUS'>, selection: Selection, period: Condition[]): AsyncGenerator<Row[]> {
  let { offset = 0, limit: left } = selection
  for (let start: number | undefined; left > 0; ) {
    const rest = [...between(selection, 'added_at', start), ...period]
    const last = await findLastWithin(env, { ...selection, where: rest }, STRETCH)
    const where = [...between(selection, 'added_at', start, last), ...selection.where]
    for await (const found of readSelection(env, { ...selection, where, offset: 0, limit: offset + left })) {
      const rows = found.slice(offset)
      offset = Math.max(0, offset - found.length)
      left -= rows.length
      yield rows
    }
    if (last === null) return
    start = last
  }
}
