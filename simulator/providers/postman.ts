import { cast } from '../cast.ts'
import { fakeSecret } from '../fake-secrets.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

/** A workspace with one collection. Its place in the list is the id of both. */
export interface SimulatedWorkspace {
  handle: string
  slug: string
  url: string
  variables: Record<string, string>
}

interface ProxiedCall {
  service: string
  path: string
  body?: { queryText: string; from: number; size: number }
}

const notFound = () => Response.json({ error: { name: 'instanceNotFoundError' } }, { status: 404 })

export const postman: SimulatedProvider<SimulatedWorkspace[]> = defineProvider<SimulatedWorkspace[]>({
  source: 'postman',
  prefixes: ['www.postman.com/_api/'],
  createState: () => [
    {
      handle: 'example-partner',
      slug: 'orders',
      url: `https://api.${cast.exposedDomain}/orders`,
      variables: { slackToken: fakeSecret('slack_bot') },
    },
  ],
  async handle(request, workspaces) {
    const [, , kind, id = ''] = new URL(request.url).pathname.split('/')
    if (kind === 'ws' && id === 'proxy' && request.method === 'POST')
      return proxy((await request.json()) as ProxiedCall, workspaces)
    const workspace = workspaces[Number(id)]
    if (!workspace || kind !== 'collection') return notFound()
    const variables = Object.entries(workspace.variables).map(([key, value]) => ({ key, value }))
    return Response.json({ data: { id, variables, requests: [{ method: 'GET', url: workspace.url }] } })
  },
})

function proxy({ service, path, body }: ProxiedCall, workspaces: SimulatedWorkspace[]): Response {
  if (service === 'search' && path === '/search-all' && body) {
    const found = workspaces.filter(({ url }) => url.includes(body.queryText)).slice(body.from, body.from + body.size)
    return Response.json({ data: found.map(({ handle, slug }) => ({ document: { slug, publisherHandle: handle } })) })
  }
  const listed = /^\/workspaces\/(\d+)\?include=elements$/.exec(path)?.[1]
  if (service === 'workspaces' && listed) return Response.json({ data: { elements: { collections: [listed] } } })
  const id = workspaces.findIndex(({ handle, slug }) => path === `/workspaces?handle=${handle}&slug=${slug}`)
  return service === 'workspaces' && id !== -1 ? Response.json({ data: [{ id: `${id}` }] }) : notFound()
}
