import * as z from 'zod'
import { parseTimestamp } from '../platform/time.ts'
import { answered, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const SERVERS = 'https://registry.modelcontextprotocol.io/v0.1/servers'
const OFFICIAL = 'io.modelcontextprotocol.registry/official'
const PAGE_SIZE = 100
const MOST_PAGES = 5

const row = z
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
    remotes: server.remotes?.map(({ url }) => url) ?? [],
  }))
export type RegisteredServer = z.infer<typeof row>

const page = z.object({ servers: z.array(row), metadata: z.object({ nextCursor: z.string().nullish() }).nullish() })

export interface ServerSearch {
  /** What was read, also when a later page was not. */
  servers: RegisteredServer[]
  /** `stale` where there were too many pages to read: what was found counts, and what was not does not. */
  reading: Reading<null>
}

/** The latest version of each server whose name holds `term`, deleted ones too. The registry searches nothing else. */
export async function searchServers(context: ProviderContext, term: string): Promise<ServerSearch> {
  const servers: RegisteredServer[] = []
  const query = new URLSearchParams({ search: term, version: 'latest', include_deleted: 'true', limit: `${PAGE_SIZE}` })
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const reading = await requestJson(context, { source: 'mcp-registry', url: `${SERVERS}?${query}` }, page)
    if (!reading.ok) return { servers, reading }
    servers.push(...reading.value.servers)
    const cursor = reading.value.metadata?.nextCursor
    if (!cursor) return { servers, reading: answered('mcp-registry', null) }
    query.set('cursor', cursor)
  }
  return { servers, reading: { ...answered('mcp-registry', null), status: 'stale' } }
}
