import type { IndicatorType } from '../../identifiers/indicator.ts'
import { DAY, parseTimestamp } from '../../platform/time.ts'
import { writeRecords } from '../import.ts'
import { delistMissing } from '../indicators/upkeep.ts'
import { type FeedRun, requireRecords } from './feed.ts'

/** An indicator as a feed lists it. An empty string is a missing value. */
export interface Listing {
  value: string
  type?: IndicatorType
  malware?: string
  confidence: number
  first_seen?: string
  last_seen?: string
  reference?: string
}

type Listings = Iterable<Listing> | AsyncIterable<Listing>

const BATCH_SIZE = 2500

/** How long an indicator outlives its last appearance in a window. An address changes hands; a file never does. */
const LIFETIMES: Partial<Record<IndicatorType, number>> = { ip: 30 * DAY, url: 90 * DAY, domain: 90 * DAY }
const LONGEST_LIFETIME = 365 * DAY

/** For a feed of recent reports. What drops out of it is only older, so it expires and is not delisted. */
export async function storeWindow(run: FeedRun, listings: Listings): Promise<number> {
  const count = await store(
    run,
    listings,
    ({ type }) => run.startedAt + ((type && LIFETIMES[type]) ?? LONGEST_LIFETIME),
  )
  requireRecords(count)
  return count
}

/** For a feed that lists all that is current. What it no longer lists is delisted, once it has been read to its end. */
export async function storeSnapshot(
  run: FeedRun,
  listings: Listings,
  verify: (count: number, previous: number) => void = requireRecords,
): Promise<number> {
  const count = await store(run, listings, () => undefined)
  verify(count, run.previousRecords)
  for (let cursor: number | null = 0; cursor !== null; ) {
    cursor = await delistMissing(run.env, run.name, run.startedAt, cursor)
  }
  return count
}

async function store(run: FeedRun, listings: Listings, getExpiry: (listing: Listing) => number | undefined) {
  let count = 0
  const batch: object[] = []
  const flush = async () => {
    const options = { source: run.name, current: true }
    const { imported, rejected } = await writeRecords(run.env, 'indicator', batch.splice(0), options)
    count += imported
    run.skipped += rejected.length
  }
  for await (const listing of listings) {
    // An unreadable date is no reason to lose the indicator.
    const dates = { first_seen: parseTimestamp(listing.first_seen), last_seen: parseTimestamp(listing.last_seen) }
    if (batch.push({ ...listing, ...dates, expires_at: getExpiry(listing) }) === BATCH_SIZE) await flush()
  }
  await flush()
  // Confidence decays from the last write, so even an unchanged file is read once a day.
  run.cursor.rereadAt = run.startedAt + DAY
  return count
}
