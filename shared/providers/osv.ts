import * as z from 'zod'
import { answered, partial, type Reading, type Unanswered, unanswered } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson, unreadable } from './provider.ts'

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

/** A record of the OpenSSF's list of malicious packages. */
export function isMalware(id: string): boolean {
  return id.startsWith('MAL-')
}

const MOST_PAGES = 5

const advisory = z.object({ id: z.string().max(100) })
const pageToken = z.string().nullish()
/** A package without advisories is `{}`, so that form is strict. Null is anything else, such as an error. */
const result = z
  .union([
    z.object({ vulns: z.array(advisory).min(1), next_page_token: pageToken }),
    z.strictObject({ vulns: z.array(advisory).nullish(), next_page_token: pageToken }),
  ])
  .nullable()
  .catch(null)

/** OSV refuses more than 1,000 packages at once. */
export async function getAdvisories(context: ProviderContext, packages: PackageQuery[]): Promise<Reading<Advisory[]>> {
  const advisories: Advisory[] = []
  let open: { query: PackageQuery; token?: string }[] = packages.map((query) => ({ query }))
  let isWhole = true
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
    if (!reading.ok) return keepFound(advisories, reading)
    isWhole &&= !reading.value.results.includes(null)

    open = open.flatMap(({ query }, index) => {
      const { vulns, next_page_token: token } = reading.value.results[index] ?? {}
      advisories.push(...(vulns ?? []).map(({ id }) => ({ ...query, id })))
      return token ? [{ query, token }] : []
    })
    if (open.length === 0) return isWhole ? answered('osv', advisories) : keepFound(advisories, unreadable('osv'))
  }
  return keepFound(advisories, unanswered('osv', 'failed', `sent more than ${MOST_PAGES} pages`))
}

function keepFound(advisories: Advisory[], gap: Unanswered): Reading<Advisory[]> {
  return advisories.length > 0 ? partial(answered('osv', advisories), gap.reason) : gap
}
