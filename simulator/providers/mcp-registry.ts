import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface SimulatedServer {
  name: string
  status?: 'active' | 'deprecated' | 'deleted'
  publishedAt?: string
  updatedAt?: string
  npm?: string
  pypi?: string
  remote?: string
  repository?: string
}

const PUBLISHED_AT = '2026-01-05T09:00:00.000000Z'

export const mcpRegistry: SimulatedProvider<SimulatedServer[]> = defineProvider<SimulatedServer[]>({
  source: 'mcp-registry',
  prefixes: ['registry.modelcontextprotocol.io/'],
  createState: () => [
    { name: 'org.example/forecast', npm: '@example/forecast-mcp', remote: `https://mcp.${cast.cleanDomain}/mcp` },
    { name: 'org.example/almanac', pypi: 'example-almanac-mcp', status: 'deprecated' },
    { name: 'example.bad/wallet-helper', npm: 'example-wallet-helper', status: 'deleted' },
  ],
  handle(request, servers) {
    const { pathname, searchParams: query } = new URL(request.url)
    if (request.method !== 'GET' || pathname !== '/v0.1/servers') return refuse(404, 'Not Found')
    const limit = Number(query.get('limit') ?? 30)
    if (!(limit >= 1 && limit <= 100)) return refuse(422, 'Unprocessable Entity')

    const matches = servers
      .filter(({ name }) => name.toLowerCase().includes(query.get('search')?.toLowerCase() ?? ''))
      .filter(({ status }) => status !== 'deleted' || query.get('include_deleted') === 'true')
      .filter(({ updatedAt = PUBLISHED_AT }) => updatedAt >= (query.get('updated_since') ?? ''))
    const start = matches.findIndex(({ name }) => name === query.get('cursor')) + 1
    const page = matches.slice(start, start + limit)
    const nextCursor = start + limit < matches.length ? page.at(-1)?.name : undefined
    return Response.json({ servers: page.map(toRow), metadata: { count: page.length, nextCursor } })
  },
})

function refuse(status: number, title: string): Response {
  return Response.json({ title, status }, { status })
}

function toRow(server: SimulatedServer): object {
  const {
    name,
    status = 'active',
    publishedAt = PUBLISHED_AT,
    updatedAt = publishedAt,
    npm,
    pypi,
    remote,
    repository,
  } = server
  const packages = Object.entries({ npm, pypi })
    .filter(([, identifier]) => identifier)
    .map(([registryType, identifier]) => ({ registryType, identifier, version: '1.0.0' }))
  return {
    server: {
      name,
      description: 'A simulated server.',
      version: '1.0.0',
      ...(packages.length > 0 && { packages }),
      ...(remote && { remotes: [{ type: 'streamable-http', url: remote }] }),
      ...(repository && { repository: { url: repository, source: 'github' } }),
    },
    _meta: {
      'io.modelcontextprotocol.registry/official': { status, publishedAt, updatedAt, isLatest: true },
    },
  }
}
