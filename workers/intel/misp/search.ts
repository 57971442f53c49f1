import { ReadableStream as NodeStream } from 'node:stream/web'
import { type Condition, listPublications } from '../../../shared/corpus/indicators/publications.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { getVault } from '../../../shared/platform/vault.ts'
import { ATTRIBUTE_COLUMNS, type AttributeRow, toAttribute } from './attribute.ts'
import { toConditions } from './conditions.ts'
import { NO_STORE } from './replies.ts'
import type { Search } from './search-request.ts'

const PIECE = 2500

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
  const { page = 1, limit = 0, order = '' } = search
  const newestFirst = /desc$/i.test(order)
  const conditions = toConditions(getVault(env), search)
  // Without a limit, the first page is all there is.
  if (page > 1 && !limit) return
  let offset = Math.max(0, page - 1) * limit
  let onward: Condition[] = []
  for (let left = limit || Number.POSITIVE_INFINITY; left > 0; left -= PIECE) {
    const where = [...onward, ...conditions]
    const selection = { where, columns: ATTRIBUTE_COLUMNS, limit: Math.min(left, PIECE), offset, newestFirst }
    const rows = await listPublications<AttributeRow>(env, selection)
    if (rows.length > 0) yield rows
    if (rows.length < PIECE) return
    onward = [[`added_at ${newestFirst ? '<' : '>'} ?`, rows.at(-1)?.added_at]]
    offset = 0
  }
}
