import * as z from 'zod'
import { getOrigin, type Route } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import type { Bound } from '../bindings.ts'
import { collection, collectionSchema, requireCollection } from './collection.ts'
import { objectRoutes } from './objects.ts'
import { reply, TAXII_TYPE } from './replies.ts'
import { API_ROOT, defineTaxiiRoute } from './route.ts'

const title = 'Redshank threat intelligence'

export const taxiiRoutes: Route<Bound>[] = [
  defineTaxiiRoute({
    path: '/taxii2/',
    summary: 'TAXII discovery: names the API root.',
    output: z.object({ title: z.string(), default: z.string(), api_roots: z.array(z.string()) }),
    run: (c) => reply({ title, default: getOrigin(c) + API_ROOT, api_roots: [getOrigin(c) + API_ROOT] }),
  }),
  defineTaxiiRoute({
    path: API_ROOT,
    summary: 'Describes the API root.',
    output: z.object({ title: z.string(), versions: z.array(z.string()), max_content_length: z.int() }),
    // The length must be positive even where nothing can be written.
    run: () => reply({ title, versions: [TAXII_TYPE], max_content_length: 65_536 }),
  }),
  defineTaxiiRoute({
    path: `${API_ROOT}collections/`,
    summary: 'Lists the one collection.',
    output: z.object({ collections: z.array(collectionSchema) }),
    run: () => reply({ collections: [collection] }),
  }),
  defineTaxiiRoute({
    path: `${API_ROOT}collections/:collection/`,
    summary: 'Describes the collection, by its id or its alias iocs.',
    output: collectionSchema,
    run: async (c) => reply(await requireCollection(c)),
  }),
  ...objectRoutes,
  defineTaxiiRoute({
    path: `${API_ROOT}status/:status/`,
    summary: 'Always 404: a read-only server has no writes to report on.',
    run() {
      throw new Refusal('not_found', 'There is no such status.')
    },
  }),
]
