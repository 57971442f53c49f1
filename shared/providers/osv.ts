import * as z from 'zod'
import { answered, type Reading, unanswered } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

export interface PackageQuery {
  /** OSV's own spelling, which is case-sensitive. */
  ecosystem: 'npm' | 'PyPI'
  name: string
  /** Without one, the advisories of every version are returned. */
  version?: string | undefined
}

export interface Advisory extends PackageQuery {
  id: string
}

const MOST_PAGES = 5

/** A package without advisories is `{}`. */
const result = z.object({
  vulns: z.array(z.object({ id: z.string().max(100) })).nullish(),
  next_page_token: z.string().nullish(),
})

export async function getAdvisories(context: ProviderContext, packages: PackageQuery[]): Promise<Reading<Advisory[]>> {
  const advisories: Advisory[] = []
  let open: { query: PackageQuery; token?: string }[] = packages.map((query) => ({ query }))
  for (let page = 0; page < MOST_PAGES; page++) {
    const queries = open.map(({ query: { version, ...named }, token }) => ({
      package: named,
      version,
      page_token: token,
    }))
    const request = {
      source: 'osv',
      url: 'https://api.osv.dev/v1/querybatch',
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ queries }),
    } as const
    const reading = await requestJson(context, request, z.object({ results: z.array(result).length(open.length) }))
    if (!reading.ok) return advisories.length > 0 ? incomplete(advisories) : reading

    open = open.flatMap(({ query }, index) => {
      const { vulns, next_page_token: token } = reading.value.results[index] ?? {}
      advisories.push(...(vulns ?? []).map(({ id }) => ({ ...query, id })))
      return token ? [{ query, token }] : []
    })
    if (open.length === 0) return answered('osv', advisories)
  }
  return advisories.length > 0 ? incomplete(advisories) : unanswered('osv', 'failed', 'sent only empty pages')
}

/** What was read still counts, and what is missing from it does not. */
function incomplete(advisories: Advisory[]): Reading<Advisory[]> {
  return { ...answered('osv', advisories), status: 'stale' }
}
