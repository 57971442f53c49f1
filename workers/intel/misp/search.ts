import { ReadableStream as NodeStream } from 'node:stream/web'
import {
  type Condition,
  findLastWithin,
  listPublications,
  type Selection,
} from '../../../shared/corpus/indicators/publications.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { getVault } from '../../../shared/platform/vault.ts'
import { ATTRIBUTE_COLUMNS, type AttributeRow, toAttribute } from './attribute.ts'
import { limitTime, toConditions } from './conditions.ts'
import { NO_STORE } from './replies.ts'
import type { Search } from './search-request.ts'
import { countPatterns } from './terms.ts'

const PIECE = 2500
/** No index serves a pattern, so each is tried on every row. */
const MOST_PATTERNS = 20
/** Rows that one query tries patterns on. The database runs one query at a time, and checks wait behind it. */
const STRETCH = 10_000

const formats = {
  json: {
    mediaType: 'application/json',
    open: '{"response":{"Attribute":[',
    write: (row: AttributeRow) => JSON.stringify(toAttribute(row)),
    between: ',',
    close: ']}}',
  },
  text: { mediaType: 'text/plain', open: '', write: (row: AttributeRow) => `${row.value}\n`, between: '', close: '' },
}

/** Without a limit MISP answers with every match, so the reply is streamed a piece at a time. */
export async function searchAttributes(env: Env<'CORPUS'>, search: Search): Promise<Response> {
  const { mediaType, open, write, between, close } = formats[search.returnFormat ?? 'json']
  const pieces = readPieces(env, search)
  // Read before answering, so that a failure can still have its status.
  const first = (await pieces.next()).value ?? []
  async function* writeAll() {
    const encoder = new TextEncoder()
    yield encoder.encode(open + first.map(write).join(between))
    for await (const rows of pieces) yield encoder.encode(between + rows.map(write).join(between))
    yield encoder.encode(close)
  }
  return new Response(NodeStream.from(writeAll()) as unknown as ReadableStream, {
    headers: { ...NO_STORE, 'content-type': mediaType },
  })
}

async function* readPieces(env: Env<'CORPUS'>, search: Search): AsyncGenerator<AttributeRow[], undefined> {
  const { page = 1, limit = 0, order = '', value, type, category, tags, tag } = search
  const patterns = [value, type, category, tags, tag].reduce((sum, terms) => sum + countPatterns(terms), 0)
  if (patterns > MOST_PATTERNS) {
    throw new Refusal('invalid_request', `A search may hold at most ${MOST_PATTERNS} terms with %. Split it.`)
  }
  const selection = {
    where: toConditions(getVault(env), search),
    columns: ATTRIBUTE_COLUMNS,
    newestFirst: /desc$/i.test(order),
    offset: Math.max(0, page - 1) * limit,
    limit: limit || Number.POSITIVE_INFINITY,
  }
  // Without a limit, the first page is all there is.
  if (page > 1 && !limit) return
  yield* patterns > 0 ? readByStretches(env, selection, limitTime(search)) : readSelection(env, selection)
}

const after = (addedAt: number | undefined, { newestFirst }: Selection): Condition => [
  `added_at ${newestFirst ? '<' : '>'} ?`,
  addedAt,
]

async function* readSelection(env: Env<'CORPUS'>, selection: Selection): AsyncGenerator<AttributeRow[], undefined> {
  let { where, offset } = selection
  for (let left = selection.limit; left > 0; left -= PIECE) {
    const rows = await listPublications<AttributeRow>(env, {
      ...selection,
      where,
      offset,
      limit: Math.min(left, PIECE),
    })
    if (rows.length > 0) yield rows
    if (rows.length < PIECE) return
    where = [after(rows.at(-1)?.added_at, selection), ...selection.where]
    offset = 0
  }
}

/** The same rows, from many short queries. Earlier pages are read and dropped, since no query sees them all. */
async function* readByStretches(
  env: Env<'CORPUS'>,
  selection: Selection,
  period: Condition[],
): AsyncGenerator<AttributeRow[], undefined> {
  const { newestFirst } = selection
  let { offset = 0, limit: left } = selection
  for (let start: Condition[] = []; left > 0; ) {
    const last = await findLastWithin(env, { where: [...start, ...period], newestFirst }, STRETCH)
    const end: Condition[] = last === null ? [] : [[`added_at ${newestFirst ? '>=' : '<='} ?`, last]]
    const where = [...start, ...end, ...selection.where]
    for await (const found of readSelection(env, { ...selection, where, offset: 0, limit: offset + left })) {
      const rows = found.slice(offset)
      offset = Math.max(0, offset - found.length)
      left -= rows.length
      if (rows.length > 0) yield rows
    }
    if (last === null) return
    start = [after(last, selection)]
  }
}
