import { cast } from '../cast.ts'
import { defineProvider } from '../provider.ts'

const repository = (name: string, description: string | null, created_at: string) => ({
  name,
  full_name: `example/${name}`,
  html_url: `https://github.com/example/${name}`,
  description,
  created_at,
  fork: false,
})

const repositories = [
  repository(`${cast.exploitedCve}-poc`, null, '2021-12-09T15:27:38Z'),
  repository('example-exploit', `Proof of concept for ${cast.exploitedCve}`, '2021-12-11T08:00:00Z'),
  repository('CVE-2099-20010', 'Another CVE, which a loose search also finds', '2025-02-01T08:00:00Z'),
]

export const githubRepositories = defineProvider({
  source: 'github-repositories',
  prefixes: ['api.github.com/search/repositories'],
  handle(request) {
    const term = new URL(request.url).searchParams.get('q')?.replaceAll('"', '').split(' ')[0]?.toLowerCase()
    if (!request.headers.has('user-agent')) return Response.json({ message: 'Forbidden' }, { status: 403 })
    if (!term) return Response.json({ message: 'Validation Failed' }, { status: 422 })
    const items = repositories.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(term))
    return Response.json({ total_count: items.length, incomplete_results: false, items })
  },
})
