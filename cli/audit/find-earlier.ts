// An audit keeps nothing on this machine. It is found again by its label, its checks and whom it holds.
import type { Client, Watch, WatchResult } from '../../client/index.ts'
import { listResults } from '../../client/pages.ts'
import { DAY } from '../../shared/platform/time.ts'

const PREFIX = 'audit of '
const LONGEST_LABEL = 200
/** After this, the same list means a new audit. */
export const FRESH_DAYS = 7

export interface Earlier {
  watch: Watch
  results: WatchResult[]
}

export function toLabel(fileName: string): string {
  return (PREFIX + fileName).slice(0, LONGEST_LABEL)
}

export function isStale({ watch, results }: Earlier): boolean {
  const isRecent = ({ checked_at }: WatchResult) => Date.now() - Date.parse(checked_at ?? '') < FRESH_DAYS * DAY
  return watch.every === 'once' && watch.state === 'idle' && !results.some(isRecent)
}

/**
 * The audits with these checks of which at least half is in the list, the most alike and then the newest first. So a
 * list that was mended or has grown is still the same audit, and so is one that was only sent in part.
 */
export async function findEarlier(client: Client, checks: string[], subjects: string[]): Promise<Earlier[]> {
  const listed = new Set(subjects)
  const candidates = (await client.watches.list()).filter(
    (watch) =>
      watch.label?.startsWith(PREFIX) &&
      watch.checks.toSorted().join() === checks.toSorted().join() &&
      watch.subject_count <= 2 * listed.size,
  )
  const found: (Earlier & { shared: number })[] = []
  for (const watch of candidates.toReversed()) {
    const results = await listResults(client, watch.watch_id)
    const shared = new Set(results.map(({ subject }) => subject)).intersection(listed).size
    if (shared > 0 && 2 * shared >= watch.subject_count) found.push({ watch, results, shared })
  }
  return found.sort((a, b) => b.shared - a.shared)
}
