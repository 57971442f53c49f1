import type { Files } from '../archives.ts'
import { cast } from '../cast.ts'
import { fakeSecret } from '../fake-secrets.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface SimulatedHubRepo {
  kind: 'models' | 'datasets' | 'spaces'
  id: string
  files: Files
}

export const huggingFace: SimulatedProvider<SimulatedHubRepo[]> = defineProvider<SimulatedHubRepo[]>({
  source: 'huggingface',
  prefixes: ['huggingface.co/'],
  createState: () => [
    {
      kind: 'spaces',
      id: 'example/support-bot',
      files: {
        'README.md': `Answers questions about https://${cast.exposedDomain}\n`,
        'app.py': `client = OpenAI(api_key="${fakeSecret('openai_key')}")\n`,
      },
    },
  ],
  handle(request, repos) {
    const { pathname, searchParams } = new URL(request.url)
    const listed = /^\/api\/(models|datasets|spaces)$/.exec(pathname)?.[1]
    if (listed)
      return list(
        repos.filter((repo) => repo.kind === listed),
        searchParams,
      )

    const [, kind = 'models', id, path = ''] =
      /^\/(?:(datasets|spaces)\/)?([^/]+\/[^/]+)\/resolve\/main\/(.+)$/.exec(pathname) ?? []
    const repo = repos.find((one) => one.kind === kind && one.id === id)
    if (!repo) return Response.json({ error: 'Invalid username or password.' }, { status: 401 })
    const file = repo.files[decodeURIComponent(path)]
    return new Response(file ?? 'Entry not found', { status: file === undefined ? 404 : 200 })
  },
})

function list(repos: SimulatedHubRepo[], query: URLSearchParams): Response {
  const author = query.get('author')
  const found = repos.filter(
    ({ id }) => (!author || id.startsWith(`${author}/`)) && id.includes(query.get('search') ?? ''),
  )
  return Response.json(
    found.map(({ id, files }) => ({
      id,
      private: false,
      ...(query.has('full') && { siblings: Object.keys(files).map((rfilename) => ({ rfilename })) }),
    })),
  )
}
