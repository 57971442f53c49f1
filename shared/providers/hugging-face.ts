import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'
import { downloadText } from './published-files.ts'

const HUB = 'https://huggingface.co'

export const HUB_KINDS = ['models', 'datasets', 'spaces'] as const
export type HubKind = (typeof HUB_KINDS)[number]
const HUB_PAGE = 100

export interface HubRepo {
  kind: HubKind
  id: string
  page: string
  /** Null where the listing left them out. */
  files: string[] | null
}

const siblings = z.array(z.object({ rfilename: z.string() })).transform((files) => files.map((file) => file.rfilename))
const listReply = z.array(z.object({ id: z.string(), private: z.boolean().catch(false), siblings: siblings.nullish() }))

/** Public repositories only, whatever else this deployment's token may see. */
export async function listHubRepos(
  context: ProviderContext,
  kind: HubKind,
  filter: { author: string } | { search: string },
): Promise<Reading<{ repos: HubRepo[]; hasMore: boolean }>> {
  const url = `${HUB}/api/${kind}?${new URLSearchParams({ ...filter, limit: `${HUB_PAGE}`, full: 'true' })}`
  const reading = await requestJson(context, { source: 'huggingface', url, headers: authorise(context) }, listReply)
  return mapReading(reading, (listed) => ({
    repos: listed
      .filter((repo) => !repo.private)
      .map(({ id, siblings }) => ({
        kind,
        id,
        page: `${HUB}/${kind === 'models' ? '' : `${kind}/`}${id}`,
        files: siblings ?? null,
      })),
    hasMore: listed.length >= HUB_PAGE,
  }))
}

export async function listHubFiles(context: ProviderContext, { kind, id }: HubRepo): Promise<Reading<string[]>> {
  const request = { source: 'huggingface', url: `${HUB}/api/${kind}/${id}`, headers: authorise(context) } as const
  return mapReading(await requestJson(context, request, z.object({ siblings })), (repo) => repo.siblings)
}

export function getHubFileUrl(repo: HubRepo, view: 'resolve' | 'blob', path: string): string {
  return `${repo.page}/${view}/main/${path.split('/').map(encodeURIComponent).join('/')}`
}

/** Asked without the token, so that a gated file, which is not public, reads as absent. */
export function getHubFile(context: ProviderContext, repo: HubRepo, path: string): Promise<Reading<string>> {
  return downloadText(context, { source: 'huggingface', url: getHubFileUrl(repo, 'resolve', path) }, [401, 404])
}

function authorise({ settings }: ProviderContext): Record<string, string> {
  return settings.HUGGINGFACE_TOKEN ? { authorization: `Bearer ${settings.HUGGINGFACE_TOKEN}` } : {}
}
