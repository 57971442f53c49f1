import { sha256Hex } from '../../shared/platform/vault.ts'
import { cast } from '../cast.ts'
import { fakeSecret } from '../fake-secrets.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface SimulatedImage {
  tag: string
  env: string[]
  steps?: string[]
}

const digestOf = (what: string) => `sha256:${sha256Hex(what)}`
const tokenFor = (scope: string | null) => sha256Hex(`token ${scope}`)
const notFound = () => Response.json({ errors: [{ code: 'NOT_FOUND' }] }, { status: 404 })

export const dockerHub: SimulatedProvider<Map<string, SimulatedImage>> = defineProvider({
  source: 'dockerhub',
  prefixes: ['hub.docker.com/v2/', 'auth.docker.io/token', 'registry-1.docker.io/v2/'],
  createState: () =>
    new Map<string, SimulatedImage>([
      [
        'example/billing',
        { tag: 'latest', env: [`SITE=https://${cast.exposedDomain}`, `STRIPE_KEY=${fakeSecret('stripe_secret')}`] },
      ],
    ]),
  handle(request, images) {
    const url = new URL(request.url)
    if (url.host === 'auth.docker.io') return Response.json({ token: tokenFor(url.searchParams.get('scope')) })
    return url.host === 'hub.docker.com' ? serveHub(url, [...images.keys()]) : serveRegistry(request, images)
  },
})

function serveHub({ pathname, searchParams }: URL, repos: string[]): Response {
  const page = (results: object[]) => Response.json({ count: results.length, next: null, previous: '', results })
  if (pathname === '/v2/search/repositories/') {
    const found = repos.filter((repo) => repo.includes(searchParams.get('query') ?? ''))
    return page(found.map((repo) => ({ repo_name: repo, short_description: '', star_count: 0, is_official: false })))
  }
  const namespace = /^\/v2\/repositories\/([\w-]+)\/?$/.exec(pathname)?.[1]
  const own = repos.filter((repo) => repo.startsWith(`${namespace}/`))
  return own.length > 0 ? page(own.map((repo) => ({ name: repo.split('/')[1], namespace }))) : notFound()
}

function serveRegistry(request: Request, images: Map<string, SimulatedImage>): Response {
  const [, repo = '', path] = /^\/v2\/([^/]+\/[^/]+)\/(.+)$/.exec(new URL(request.url).pathname) ?? []
  const image = images.get(repo)
  if (!image || request.headers.get('authorization') !== `Bearer ${tokenFor(`repository:${repo}:pull`)}`) {
    return Response.json({ errors: [{ code: 'UNAUTHORIZED' }] }, { status: 401 })
  }
  const replies: Record<string, object> = {
    'tags/list': { name: repo, tags: [image.tag] },
    [`manifests/${image.tag}`]: {
      schemaVersion: 2,
      manifests: [{ digest: digestOf('amd64'), platform: { architecture: 'amd64', os: 'linux' } }],
    },
    [`manifests/${digestOf('amd64')}`]: { schemaVersion: 2, config: { digest: digestOf('config') }, layers: [] },
    [`blobs/${digestOf('config')}`]: {
      config: { Env: image.env, Labels: null },
      history: image.steps?.map((step) => ({ created_by: step })),
    },
  }
  const reply = replies[path ?? '']
  return reply ? Response.json(reply) : notFound()
}
