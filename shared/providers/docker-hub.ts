import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { listsItsMatches, type ProviderContext, requestJson } from './provider.ts'

const HUB = 'https://hub.docker.com/v2'
const REGISTRY = 'https://registry-1.docker.io/v2'
const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ')

export interface Image {
  /** `namespace/name` */
  repo: string
  description: string
}

const text = z.string().catch('')
const texts = z.array(z.string()).catch([])
const digest = z.string().regex(/^\w+:\w+$/)

const pageOf = <T>(item: z.ZodType<T>) =>
  z
    .object({ count: z.int().optional(), next: text, results: z.array(item) })
    .refine(({ count, results }) => listsItsMatches(count, results))
const searchReply = pageOf(z.object({ repo_name: z.string(), short_description: text }))
const namespaceReply = pageOf(z.object({ name: z.string(), description: text }))
const tagsReply = z.object({ tags: z.array(z.string()).nullable() })
const imageManifest = z.object({ config: z.object({ digest }) })
const imageIndex = z.object({
  manifests: z.array(z.object({ digest, platform: z.object({ architecture: text }).optional() })).min(1),
})
const configReply = z.object({
  config: z.object({ Env: texts, Cmd: texts, Entrypoint: texts, Labels: z.record(z.string(), text).catch({}) }),
  history: z.array(z.object({ created_by: text })).catch([]),
})

export async function searchImages(context: ProviderContext, query: string): Promise<Reading<Image[]>> {
  const url = `${HUB}/search/repositories/?query=${encodeURIComponent(query)}&page=1&page_size=100`
  return mapReading(await requestJson(context, { source: 'dockerhub', url }, searchReply), ({ results }) =>
    results.map(({ repo_name: name, short_description: description }) => ({
      repo: name.includes('/') ? name : `library/${name}`,
      description,
    })),
  )
}

export async function listImages(
  context: ProviderContext,
  namespace: string,
): Promise<Reading<{ images: Image[]; hasMore: boolean }>> {
  const url = `${HUB}/repositories/${encodeURIComponent(namespace)}?page_size=100`
  const reading = await requestJson(context, { source: 'dockerhub', url }, namespaceReply, {
    notFound: { next: '', results: [] },
  })
  return mapReading(reading, ({ next, results }) => ({
    images: results.map(({ name, description }) => ({ repo: `${namespace}/${name}`, description })),
    hasMore: next !== '',
  }))
}

/**
 * The environment, labels, command and build steps of an image, a line each: of `latest`, or else of its last tag.
 * It is empty for a repository with no image.
 */
export async function getImageConfiguration(context: ProviderContext, repo: string): Promise<Reading<string>> {
  const scope = encodeURIComponent(`repository:${repo}:pull`)
  const tokenUrl = `https://auth.docker.io/token?service=registry.docker.io&scope=${scope}`
  const pass = await requestJson(
    context,
    { source: 'dockerhub', url: tokenUrl, download: true },
    z.object({ token: z.string() }),
  )
  if (!pass.ok) return pass
  const headers = { authorization: `Bearer ${pass.value.token}`, accept: MANIFEST_TYPES }
  const pull: Pull = (path, schema, notFound) =>
    requestJson(context, { source: 'dockerhub', url: `${REGISTRY}/${repo}/${path}`, headers, download: true }, schema, {
      notFound,
    })

  const manifest = await getManifest(pull)
  if (!manifest.ok || !manifest.value) return mapReading(manifest, () => '')
  return mapReading(await pull(`blobs/${manifest.value.config.digest}`, configReply), ({ config, history }) =>
    [
      ...config.Env,
      ...Object.entries(config.Labels).map((label) => label.join('=')),
      [...config.Entrypoint, ...config.Cmd].join(' '),
      ...history.map((step) => step.created_by),
    ].join('\n'),
  )
}

type Pull = <T>(path: string, schema: z.ZodType<T>, notFound?: NoInfer<T>) => Promise<Reading<T>>

async function getManifest(pull: Pull): Promise<Reading<z.infer<typeof imageManifest> | null>> {
  const either = z.union([imageManifest, imageIndex]).nullable()
  let reading = await pull('manifests/latest', either, null)
  if (reading.ok && !reading.value) {
    const tags = await pull('tags/list', tagsReply, { tags: null })
    const tag = tags.ok && tags.value.tags?.at(-1)
    if (!tag) return mapReading(tags, () => null)
    reading = await pull(`manifests/${encodeURIComponent(tag)}`, either)
  }
  if (!reading.ok) return reading
  const { value } = reading
  if (!value || 'config' in value) return { ...reading, value }
  const chosen = value.manifests.find(({ platform }) => platform?.architecture === 'amd64') ?? value.manifests[0]
  return pull(`manifests/${chosen?.digest}`, imageManifest)
}
