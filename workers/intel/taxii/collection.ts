import * as z from 'zod'
import { createReader } from '../../../shared/http/parameters.ts'
import type { RequestContext } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { STIX_TYPE } from './replies.ts'

export const collectionSchema = z.object({
  id: z.string(),
  alias: z.string(),
  title: z.string(),
  description: z.string(),
  can_read: z.boolean(),
  can_write: z.boolean(),
  media_types: z.array(z.string()),
})
type Collection = z.infer<typeof collectionSchema>

export const collection: Collection = {
  id: '6f1c7a52-3d0e-4b8a-9c47-5e2b8d41f093',
  alias: 'iocs',
  title: 'Indicators of compromise',
  description: 'Addresses, ranges, domains, URLs, file hashes and wallets.',
  can_read: true,
  can_write: false,
  media_types: [STIX_TYPE],
}

const readPath = createReader('param', z.object({ collection: z.string() }))

/** The collection under the id that was asked for: taxii2-client refuses an id that is not in its URL. */
export async function requireCollection(c: RequestContext): Promise<Collection> {
  const { collection: id } = await readPath(c)
  if (id === collection.id || id === collection.alias) return { ...collection, id }
  throw new Refusal('not_found', `There is no such collection. The only one is ${collection.alias}.`)
}
