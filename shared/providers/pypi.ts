import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

export interface PythonProject {
  /** The addresses of its authors and its pages, as the uploader typed them. */
  contacts: string[]
  description: string
  page: string
  /** Of the latest release: its source archive, or else its first wheel. */
  archive: string | null
}

const text = z.string().catch('')

const projectReply = z.object({
  info: z.object({
    name: z.string(),
    author_email: text,
    maintainer_email: text,
    home_page: text,
    package_url: text,
    description: text,
    project_urls: z.record(z.string(), text).catch({}),
  }),
  urls: z.array(z.object({ url: z.string() })).nullish(),
})

export function getPythonIndex({ settings }: ProviderContext): string {
  return settings.PYPI_URL?.replace(/\/+$/, '') ?? ''
}

/** Null for an unknown project. */
export async function getPythonProject(context: ProviderContext, name: string): Promise<Reading<PythonProject | null>> {
  const url = `${getPythonIndex(context)}/pypi/${encodeURIComponent(name)}/json`
  const reading = await requestJson(context, { source: 'pypi', url }, projectReply.nullable(), { notFound: null })
  return mapReading(reading, (reply) => {
    if (!reply) return null
    const { info } = reply
    const files = reply.urls?.map((file) => file.url) ?? []
    return {
      contacts: [info.author_email, info.maintainer_email, info.home_page, ...Object.values(info.project_urls)],
      description: info.description,
      page: info.package_url || `${getPythonIndex(context)}/project/${name}/`,
      archive:
        files.find((file) => file.endsWith('.tar.gz')) ??
        files.find((file) => /\.(?:whl|zip|egg)$/.test(file)) ??
        files[0] ??
        null,
    }
  })
}
