import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

// Postman has no public search API. These are the calls that its website makes, and may change without notice.
const SITE = 'https://www.postman.com'
export const WORKSPACES_PER_PAGE = 25

const workspace = z.looseObject({ slug: z.string(), publisherHandle: z.string() })
export type Workspace = z.infer<typeof workspace>

const ids = z.array(z.string()).nullish()
const searchReply = z.object({ data: z.array(z.object({ document: workspace })) })
const lookupReply = z.object({ data: z.tuple([z.object({ id: z.string() })], z.unknown()) })
const contentsReply = z.object({ data: z.object({ elements: z.object({ collections: ids, environments: ids }) }) })
const documentReply = z.object({ data: z.looseObject({}) })

export function getWorkspacePage({ publisherHandle, slug }: Workspace): string {
  return `${SITE}/${encodeURIComponent(publisherHandle)}/${encodeURIComponent(slug)}`
}

export async function searchWorkspaces(
  context: ProviderContext,
  queryText: string,
  from: number,
): Promise<Reading<Workspace[]>> {
  const body = {
    queryIndices: ['collaboration.workspace'],
    queryText,
    size: WORKSPACES_PER_PAGE,
    from,
    domain: 'public',
  }
  const reading = await callService(
    context,
    { service: 'search', method: 'POST', path: '/search-all', body },
    searchReply,
  )
  return mapReading(reading, ({ data }) => data.map((hit) => hit.document))
}

/** The workspace's documents, as `collection/ID` and `environment/ID`. */
export async function listDocuments(
  context: ProviderContext,
  { publisherHandle: handle, slug }: Workspace,
): Promise<Reading<string[]>> {
  const path = `/workspaces?${new URLSearchParams({ handle, slug })}`
  const found = await callService(context, { service: 'workspaces', method: 'GET', path }, lookupReply)
  if (!found.ok) return found
  const contents = `/workspaces/${encodeURIComponent(found.value.data[0].id)}?include=elements`
  const reading = await callService(context, { service: 'workspaces', method: 'GET', path: contents }, contentsReply)
  return mapReading(reading, ({ data: { elements } }) => [
    ...(elements.collections ?? []).map((id) => `collection/${encodeURIComponent(id)}`),
    ...(elements.environments ?? []).map((id) => `environment/${encodeURIComponent(id)}`),
  ])
}

export async function getDocument(context: ProviderContext, path: string): Promise<Reading<object>> {
  // Without this, a collection holds only the ids of its requests.
  const query = path.startsWith('collection/') ? '?populate=true' : ''
  const request = { source: 'postman', url: `${SITE}/_api/${path}${query}`, download: true } as const
  return mapReading(await requestJson(context, request, documentReply), ({ data }) => data)
}

function callService<T>(context: ProviderContext, call: object, schema: z.ZodType<T>): Promise<Reading<T>> {
  const headers = { 'content-type': 'application/json' }
  const url = `${SITE}/_api/ws/proxy`
  return requestJson(context, { source: 'postman', url, method: 'POST', headers, body: JSON.stringify(call) }, schema)
}
