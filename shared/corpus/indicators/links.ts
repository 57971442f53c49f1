// Matching links as they arrive: inside a gateway's wrapper, or behind a shortener.
import type { Indicator } from '../../identifiers/indicator.ts'
import type { Unwrapped } from '../../identifiers/link-wrappers.ts'
import { chunk } from '../../platform/chunk.ts'
import type { Env } from '../../platform/env.ts'
import { mapReading, type Reading, type Unanswered, unanswered, valueOrNull } from '../../verdicts/reading.ts'
import type { IndicatorHit } from './hit.ts'
import { matchEachIndicator } from './match.ts'

export const MATCHED_ON = ['value', 'url_without_query', 'domain', 'address', 'range', 'wrapper'] as const

export interface Match extends IndicatorHit {
  /** What was listed: the subject itself, or something that covers it or leads to it. */
  matchedOn: (typeof MATCHED_ON)[number]
}

/** Keeps a query's covering keys within D1's 2 MB. */
const PER_QUERY = 100

/** As `matchEachIndicator`. A link is matched by its target first, and then by its wrappers, which feeds list too. */
export async function matchUnwrapped(env: Env<'CORPUS'>, subjects: Unwrapped[]): Promise<Reading<Match | null>[]> {
  const layers = subjects.map(({ type, value, wrappers }): Indicator[] => [
    { type, value },
    ...wrappers.map(({ url }) => ({ type: 'url' as const, value: url })),
  ])
  const queries = chunk(layers.flat(), PER_QUERY).map((some) => matchEachIndicator(env, some))
  const readings = (await Promise.all(queries)).flat()
  return subjects.flatMap((subject) => {
    const own = readings.splice(0, 1 + subject.wrappers.length)
    const layer = Math.max(0, own.findIndex(valueOrNull))
    const toMatch = (hit: IndicatorHit | null): Match | null =>
      hit && { ...hit, matchedOn: layer > 0 ? 'wrapper' : getMatchedOn(subject, hit) }
    return own[layer] ? mapReading(own[layer], toMatch) : []
  })
}

export async function matchOneUnwrapped(env: Env<'CORPUS'>, subject: Unwrapped): Promise<Reading<Match | null>> {
  const [reading] = await matchUnwrapped(env, [subject])
  return reading as Reading<Match | null>
}

function getMatchedOn(subject: Indicator, listing: Indicator): Match['matchedOn'] {
  if (listing.value === subject.value) return 'value'
  if (listing.type === 'url')
    return subject.value.includes('?') && !listing.value.includes('?') ? 'url_without_query' : 'value'
  return listing.type === 'cidr' ? 'range' : listing.type === 'ip' ? 'address' : 'domain'
}

/** The corpus works, and this part of the request could not be put to it. `reason` completes "The corpus …". */
export function unasked(reason: string): Unanswered {
  return unanswered('indicators', 'skipped', reason, { cause: 'not_covered', permanent: true })
}

/** A miss says nothing of a link whose target is hidden. */
export function doubtHidden(reading: Reading<Match | null>, { hiddenBy }: Unwrapped): Reading<Match | null> {
  return hiddenBy && reading.ok && !reading.value ? unasked(`cannot tell where a link of ${hiddenBy} leads`) : reading
}
