import type { Owner } from '../../../engines/secrets/ownership.ts'
import type { ProviderContext } from '../../../providers/provider.ts'
import type { Reading } from '../../../verdicts/reading.ts'

export const SOURCES = ['github', 'npm', 'pypi', 'dockerhub', 'huggingface', 'postman'] as const
export type SourceName = (typeof SOURCES)[number]

/** A package, image, repository or workspace. */
export interface Artifact {
  repo: string
  url: string
  /** What ties the whole of it to the domain. Without a tie, only its files that mention the domain count. */
  tie: 'metadata' | 'account' | null
  /** Hands over its text files, and returns how each request went. */
  read(visit: (path: string, text: string, url?: string) => void): Promise<Reading<unknown>[]>
}

export interface Discovery {
  artifacts: Artifact[]
  readings: Reading<unknown>[]
}

export type Discover = (context: ProviderContext, owner: Owner) => Promise<Discovery>

/** A name search is fuzzy. Of the results that nothing ties to the domain, only the best few are worth opening. */
const LOOSE_MATCHES = 5

/** Those with a tie, those that `isMentioning` vouches for, and the best few of the rest; each once. */
export function shortlist(candidates: (Artifact & { isMentioning?: boolean })[]): Artifact[] {
  const distinct = [...new Map(candidates.map((candidate) => [candidate.url, candidate])).values()]
  const loose = distinct.filter(({ tie }) => !tie)
  return [
    ...distinct.filter(({ tie }) => tie),
    ...loose.filter(({ isMentioning }) => isMentioning),
    ...loose.filter(({ isMentioning }) => !isMentioning).slice(0, LOOSE_MATCHES),
  ]
}

export function getTie(owner: Owner, repo: string, contacts: string[] = []): Artifact['tie'] {
  const text = contacts.join('\n')
  if (owner.isMentionedIn(text)) return 'metadata'
  return owner.isAccountOf(repo) && !owner.hasNamesakeIn(text) ? 'account' : null
}
