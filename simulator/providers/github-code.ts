import { Buffer } from 'node:buffer'
import { cast } from '../cast.ts'
import { fakeSecret } from '../fake-secrets.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface SimulatedFile {
  repo: string
  path: string
  text: string
  private?: boolean
}

const TOKEN = fakeSecret('github_pat', 'search')

export const githubCode: SimulatedProvider<SimulatedFile[]> = defineProvider<SimulatedFile[]>({
  source: 'github',
  prefixes: ['api.github.com/search/code', 'api.github.com/repositories/'],
  settings: { GITHUB_SEARCH_TOKEN: TOKEN },
  createState: () => [
    {
      repo: 'example-contractor/deploy',
      path: '.env',
      text: `API_URL=https://api.${cast.exposedDomain}\nAWS_ACCESS_KEY_ID=${fakeSecret('aws_access_key')}\n`,
    },
  ],
  handle(request, files) {
    if (request.headers.get('authorization') !== `Bearer ${TOKEN}`)
      return Response.json({ message: 'Bad credentials' }, { status: 401 })
    const { pathname, searchParams } = new URL(request.url)
    if (pathname === '/search/code') return search(files, searchParams)
    const file = files[Number(/^\/repositories\/(\d+)\/contents\//.exec(pathname)?.[1])]
    if (!file) return Response.json({ message: 'Not Found' }, { status: 404 })
    return Response.json({
      type: 'file',
      path: file.path,
      encoding: 'base64',
      content: Buffer.from(file.text).toString('base64').replace(/.{60}/g, '$&\n'),
    })
  },
})

function search(files: SimulatedFile[], query: URLSearchParams): Response {
  const phrase = query.get('q')?.replaceAll('"', '')
  if (!phrase) return Response.json({ message: 'Validation Failed' }, { status: 422 })
  const size = Number(query.get('per_page') ?? 30)
  const from = (Number(query.get('page') ?? 1) - 1) * size
  const hits = [...files.entries()].filter(([, file]) => file.text.includes(phrase))
  const items = hits.slice(from, from + size).map(([id, { repo, path, private: isPrivate = false }]) => ({
    path,
    url: `https://api.github.com/repositories/${id}/contents/${path}?ref=main`,
    html_url: `https://github.com/${repo}/blob/main/${path}`,
    repository: { id, full_name: repo, private: isPrivate },
  }))
  return Response.json({ total_count: hits.length, incomplete_results: false, items })
}
