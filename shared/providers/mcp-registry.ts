import * as z from 'zod'
import { parseTimestamp } from '../platform/time.ts'
import { answered, partial, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const SERVERS = 'https://registry.modelcontextprotocol.io/v0.1/servers'
const OFFICIAL = 'io.modelcontextprotocol.registry/official'
const PAGE_SIZE = 100
const MOST_PAGES = 5

export const registeredServerSchema = z
  .object({
    server: z.object({
      name: z.string().max(300),
      repository: z.object({ url: z.string().nullish() }).nullish(),
      packages: z.array(z.object({ registryType: z.string().default(''), identifier: z.string() })).nullish(),
      remotes: z.array(z.object({ url: z.string() })).nullish(),
    }),
    _meta: z
      .object({ [OFFICIAL]: z.object({ status: z.string().nullish(), publishedAt: z.string().nullish() }).nullish() })
      .nullish(),
  })
  .transform(({ server, _meta }) => ({
    name: server.name,
    status: _meta?.[OFFICIAL]?.status ?? 'active',
    publishedAt: parseTimestamp(_meta?.[OFFICIAL]?.publishedAt),
    repository: server.repository?.url ?? null,
    packages: server.packages ?? [],
    // Some publishers leave a key in the query.
    remotes: server.remotes?.map(({ url }) => url.replace(/[?#].*/s, '')) ?? [],
  }))
export type RegisteredServer = z.infer<typeof registeredServerSchema>

export const pageSchema = z.object({
  servers: z.array(z.unknown()),
  metadata: z.object({ nextCursor: z.string().nullish() }).nullish(),
})
const searchPage = pageSchema.extend({ servers: z.array(registeredServerSchema) })

/** A page of the latest version of each server that passes the filters, deleted ones too. */
export function getPageUrl(filters: { search?: string; updated_since?: string; cursor?: string }): string {
  const query = new URLSearchParams({ version: 'latest', include_deleted: 'true', limit: `${PAGE_SIZE}` })
  for (const [name, value] of Object.entries(filters)) if (value) query.set(name, value)
  return `${SERVERS}?${query}`
}

export interface ServerSearch {
  /** What was read, also when a later page was not. */
  servers: RegisteredServer[]
  /** `stale` where there were too many pages to read: what was found counts, and what was not does not. */
  reading: Reading<null>
}

/** The servers whose name holds `term`. The registry searches nothing else, and takes 5 to 60 seconds over it. */
export async function searchServers(context: ProviderContext, term: string): Promise<ServerSearch> {
  const servers: RegisteredServer[] = []
  for (let pages = 0, cursor = ''; pages < MOST_PAGES; pages++) {
    const url = getPageUrl({ search: term, cursor })
    const reading = await requestJson(context, { source: 'mcp-registry', url }, searchPage)
    if (!reading.ok) return { servers, reading }
    servers.push(...reading.value.servers)
    cursor = reading.value.metadata?.nextCursor ?? ''
    if (!cursor) return { servers, reading: answered('mcp-registry', null) }
  }
  return { servers, reading: partial(answered('mcp-registry', null), 'has more matches than one search reads') }
}
