import { defineProvider, type SimulatedProvider } from '../provider.ts'

interface Query {
  package?: { name?: string; ecosystem?: string }
  version?: string
}

/** Without `versions`, every version is affected. */
const advisories: { id: string; ecosystem: string; name: string; versions?: string[] }[] = [
  { id: 'MAL-0000-1', ecosystem: 'npm', name: 'example-wallet-helper' },
  { id: 'GHSA-0000-0000-0001', ecosystem: 'npm', name: '@example/forecast-mcp', versions: ['0.9.0'] },
  { id: 'MAL-0000-2', ecosystem: 'npm', name: 'example-colours', versions: ['5.6.1'] },
  { id: 'MAL-0000-3', ecosystem: 'PyPI', name: 'example-reqeusts' },
]

export const osv: SimulatedProvider<undefined> = defineProvider({
  source: 'osv',
  prefixes: ['api.osv.dev/'],
  async handle(request) {
    if (request.method !== 'POST' || new URL(request.url).pathname !== '/v1/querybatch') {
      return Response.json({ code: 404, message: 'Not found.' }, { status: 404 })
    }
    const { queries } = (await request.json()) as { queries: Query[] }
    if (queries.length > 1000) return Response.json({ code: 3, message: 'Too many queries.' }, { status: 400 })
    if (!queries.every((query) => query.package?.name && ['npm', 'PyPI'].includes(query.package.ecosystem ?? ''))) {
      return Response.json({ code: 3, message: 'Invalid ecosystem.' }, { status: 400 })
    }
    return Response.json({ results: queries.map(answer) })
  },
})

function answer({ package: wanted, version }: Query): object {
  const vulns = advisories
    .filter(({ ecosystem, name }) => ecosystem === wanted?.ecosystem && name === wanted.name)
    .filter(({ versions }) => !version || !versions || versions.includes(version))
    .map(({ id }) => ({ id, modified: '2026-02-01T00:00:00Z' }))
  return vulns.length > 0 ? { vulns } : {}
}
