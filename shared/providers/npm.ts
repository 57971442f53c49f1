import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { listsItsMatches, type ProviderContext, requestJson } from './provider.ts'

export interface NpmPackage {
  /** As the registry has them: unchecked, and perhaps stale. */
  maintainerEmails: string[]
  homepage: string
  /** Of the latest version. */
  tarball: string | null
}

export interface NpmSearchHit extends Omit<NpmPackage, 'tarball'> {
  name: string
  description: string
}

const text = z.string().catch('')
/** Old packages have `Name <address>` in place of an object. */
const person = z.union([z.string(), z.object({ email: text }).transform(({ email }) => email)]).catch('')
const people = z.array(person).catch([])
const release = z.object({
  maintainers: people,
  homepage: text,
  dist: z.object({ tarball: z.string() }).nullable().catch(null),
})

const latestReply = release.extend({ name: z.string() })
const packageReply = z.object({
  name: z.string(),
  maintainers: people,
  homepage: text,
  'dist-tags': z.object({ latest: text }).catch({ latest: '' }),
  versions: z.record(z.string(), z.unknown()).nullish(),
})

const searchReply = z
  .object({
    total: z.int().optional(),
    objects: z.array(
      z.object({
        package: z.object({
          name: z.string(),
          description: text,
          maintainers: people,
          publisher: person,
          links: z.object({ homepage: text }).catch({ homepage: '' }),
        }),
      }),
    ),
  })
  .refine(({ total, objects }) => listsItsMatches(total, objects))

export function getNpmRegistry({ settings }: ProviderContext): string {
  return settings.NPM_REGISTRY_URL?.replace(/\/+$/, '') ?? ''
}

/** Null for a package that is unknown or was unpublished. */
export async function getNpmPackage(context: ProviderContext, name: string): Promise<Reading<NpmPackage | null>> {
  const url = `${getNpmRegistry(context)}/${encodeURIComponent(name).replace(/^%40/, '@')}`
  const whole = await requestJson(context, { source: 'npm', url }, packageReply.nullable(), { notFound: null })
  if (whole.ok || whole.cause !== 'too_large') return mapReading(whole, (reply) => reply && readPackage(reply))

  // Second choice, because a version lists those who were maintainers when it was published.
  const latest = await requestJson(context, { source: 'npm', url: `${url}/latest` }, latestReply)
  return mapReading(latest, ({ maintainers, homepage, dist }) => ({
    maintainerEmails: maintainers,
    homepage,
    tarball: dist?.tarball ?? null,
  }))
}

function readPackage({
  maintainers,
  homepage,
  versions,
  'dist-tags': tags,
}: z.infer<typeof packageReply>): NpmPackage | null {
  if (!versions && maintainers.length === 0) return null
  const latest = release.safeParse(versions?.[tags.latest] ?? Object.values(versions ?? {}).at(-1)).data
  return {
    maintainerEmails: maintainers.length > 0 ? maintainers : (latest?.maintainers ?? []),
    homepage: homepage || (latest?.homepage ?? ''),
    tarball: latest?.dist?.tarball ?? null,
  }
}

/** The 250 best matches in packages' metadata. */
export async function searchNpm(context: ProviderContext, words: string): Promise<Reading<NpmSearchHit[]>> {
  const url = `${getNpmRegistry(context)}/-/v1/search?text=${encodeURIComponent(words)}&size=250`
  return mapReading(await requestJson(context, { source: 'npm', url }, searchReply), ({ objects }) =>
    objects.map(({ package: { name, description, maintainers, publisher, links } }) => ({
      name,
      description,
      maintainerEmails: [...maintainers, publisher],
      homepage: links.homepage,
    })),
  )
}
