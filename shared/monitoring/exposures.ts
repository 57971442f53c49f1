import * as z from 'zod'
import type { ExposurePart } from '../corpus/arrivals.ts'
import { countUnder } from '../corpus/kinds/by-domain.ts'
import type { PossibleMatch } from '../corpus/kinds/victim-posts.ts'
import { findListings } from '../corpus/kinds/victims.ts'
import type { Indicator } from '../identifiers/indicator.ts'
import type { Env } from '../platform/env.ts'
import { joinLists } from '../platform/lists.ts'
import { mapReading, type Reading, valueOrNull } from '../verdicts/reading.ts'

export const EXPOSURE_KINDS: Record<ExposurePart, string> = {
  victims: 'ransomware_listing',
  sessions: 'stolen_sessions',
  machine_credentials: 'machine_credentials',
}

export const exposureSchema = z.object({ asset: z.string(), kind: z.string(), count: z.int() })

export interface Exposures {
  readings: Reading<unknown>[]
  exposures: z.infer<typeof exposureSchema>[]
  possibleMatches: (PossibleMatch & { asset: string })[]
}

/** What `asset.exposed` would have told of the domains among the assets, had they been registered earlier. */
export async function findExposures(env: Env<'CORPUS'>, assets: Indicator[]): Promise<Exposures> {
  const domains = assets.filter(({ type }) => type === 'domain').map(({ value }) => value)
  if (domains.length === 0) return { readings: [], exposures: [], possibleMatches: [] }
  const [listings, sessions, credentials] = await Promise.all([
    findListings(env, domains),
    countUnder(env, 'sessions', domains, 'liveAt', Date.now()),
    countUnder(env, 'machine_credentials', domains),
  ])
  const counts: [ExposurePart, Reading<number[]>][] = [
    ['victims', mapReading(listings, (all) => all.map(({ victims }) => victims.length))],
    ['sessions', sessions],
    ['machine_credentials', credentials],
  ]
  const named = (valueOrNull(listings) ?? []).map(({ possibleMatches }) => possibleMatches)
  return {
    readings: [listings, sessions, credentials],
    exposures: domains.flatMap((asset, index) =>
      counts
        .map(([part, reading]) => ({ asset, kind: EXPOSURE_KINDS[part], count: valueOrNull(reading)?.[index] ?? 0 }))
        .filter(({ count }) => count > 0),
    ),
    possibleMatches: joinLists(named, (match, index) => ({ asset: domains[index] ?? '', ...match })),
  }
}
