import * as z from 'zod'
import { listPublications, type Publication } from '../../../shared/corpus/indicators/publications.ts'
import { createReader } from '../../../shared/http/parameters.ts'
import type { Route } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import type { Bound } from '../bindings.ts'
import { requireCollection } from './collection.ts'
import { filterSchema, hasStixId, readPage } from './page.ts'
import { reply, STIX_TYPE } from './replies.ts'
import { API_ROOT, defineTaxiiRoute } from './route.ts'
import { indicatorSchema, toStix, toStixId } from './stix.ts'
import { formatMicros } from './timestamps.ts'

const COLLECTION = `${API_ROOT}collections/:collection/`

const readFilters = createReader('query', filterSchema)
const readObjectId = createReader('param', z.object({ object: z.string().optional() }))

interface PagedResource<Item> {
  member: 'objects' | 'versions'
  item: z.ZodType<Item>
  view(publication: Publication): Item
}

/** An empty page keeps its empty list. The standard would leave it out, but Elastic and OpenCTI then fail. */
function definePagedRoute<Item>(
  path: string,
  summary: string,
  { member, item, view }: PagedResource<Item>,
): Route<Bound> {
  return defineTaxiiRoute({
    path: COLLECTION + path,
    summary,
    query: filterSchema,
    output: z.object({ more: z.boolean(), next: z.string().optional(), [member]: z.array(item) }),
    async run(c) {
      await requireCollection(c)
      const { object: id } = await readObjectId(c)
      const where = id ? [hasStixId([id])] : []
      const { rows, paging, headers } = await readPage(c.env, await readFilters(c), where)
      if (id && rows.length === 0 && (await listPublications(c.env, { where, limit: 1 })).length === 0) {
        throw new Refusal('not_found', 'The collection holds no such object.')
      }
      return reply({ ...paging, [member]: rows.map(view) }, headers)
    },
  })
}

function refuseWrite(method: 'POST' | 'DELETE', path: string): Route<Bound> {
  return defineTaxiiRoute({
    methods: [method],
    path: COLLECTION + path,
    summary: 'Refused: the collection is read-only.',
    async run(c) {
      await requireCollection(c)
      throw new Refusal('forbidden', 'The collection is read-only.')
    },
  })
}

const getVersion = (publication: Publication) => formatMicros(publication.added_at)
const asObjects = { member: 'objects', item: indicatorSchema, view: toStix } as const

export const objectRoutes: Route<Bound>[] = [
  definePagedRoute('objects/', 'Pages through the STIX indicators, by date added.', asObjects),
  definePagedRoute('objects/:object/', 'Gives one STIX indicator.', asObjects),
  definePagedRoute('objects/:object/versions/', 'Lists the versions held of one indicator: its current one.', {
    member: 'versions',
    item: z.string(),
    view: getVersion,
  }),
  definePagedRoute('manifest/', "Pages through the indicators' ids and versions.", {
    member: 'objects',
    item: z.object({ id: z.string(), date_added: z.string(), version: z.string(), media_type: z.string() }),
    view: (row) => ({
      id: toStixId(row),
      date_added: getVersion(row),
      version: getVersion(row),
      media_type: STIX_TYPE,
    }),
  }),
  refuseWrite('POST', 'objects/'),
  refuseWrite('DELETE', 'objects/:object/'),
]
