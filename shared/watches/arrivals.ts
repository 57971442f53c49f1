import { walkExposures, walkWallets } from '../corpus/arrivals.ts'
import { getDomainAncestry } from '../identifiers/domain.ts'
import { type Part, readHeads } from '../monitoring/walks.ts'
import type { Env } from '../platform/env.ts'
import { findWatchers, getSubjectHashes } from './subject-index.ts'
import { type Arrival, getWatches } from './watch.ts'

type Bound = 'ACCOUNTS' | 'CORPUS' | 'JOBS' | 'WATCHES'

declare module '../platform/env.ts' {
  interface JobTypes {
    'watches.arrivals': Record<never, never>
  }
}

const PAGE = 5000

/**
 * Tells the watches of a page of new records about their subjects, and queues the rest. A cursor moves only after
 * that, and a watch ignores what it has heard before, so rounds may overlap or be repeated.
 */
export async function tellWatches(env: Env<Bound>): Promise<void> {
  const heads = await readHeads(env)
  const { results } = await env.ACCOUNTS.prepare(
    'SELECT part, position, EXISTS (SELECT 1 FROM watched_subjects) AS isWatched FROM watch_cursors',
  ).all<{ part: Part; position: number; isWatched: number }>()

  let isBehind = false
  for (const { part, position, isWatched } of results.filter((cursor) => cursor.position < heads[cursor.part])) {
    const next = isWatched ? await tellOfPage(env, part, position) : heads[part]
    const move = env.ACCOUNTS.prepare('UPDATE watch_cursors SET position = ? WHERE part = ? AND position = ?')
    const { meta } = await move.bind(next, part, position).run()
    // Where another round has moved the cursor, that one goes on.
    isBehind ||= meta.changes > 0 && next > position && next < heads[part]
  }
  if (isBehind) await env.JOBS.send({ type: 'watches.arrivals' })
}

/** Returns where the page ends. */
async function tellOfPage(env: Env<Bound>, part: Part, after: number): Promise<number> {
  const { arrivals, cursor } = await readArrivals(env, part, after)
  const latest = new Map(arrivals.map(({ hash, seq }) => [hash, seq]))
  if (latest.size === 0) return cursor
  for (const [accountId, hashes] of await findWatchers(env, [...latest.keys()])) {
    const own = hashes.map((hash) => ({ hash, seq: latest.get(hash) ?? 0 }))
    await getWatches(env, accountId).noteArrivals(part, own)
  }
  return cursor
}

async function readArrivals(
  env: Env<Bound>,
  part: Part,
  after: number,
): Promise<{ arrivals: Arrival[]; cursor: number }> {
  const about = (kind: 'wallet' | 'domain', value: string, seq: number) =>
    getSubjectHashes(env, { kind, value }).map((hash) => ({ hash, seq }))
  if (part === 'indicators') {
    const { items, cursor } = await walkWallets(env, after, PAGE)
    return { cursor, arrivals: items.flatMap(({ address, seq }) => about('wallet', address, seq)) }
  }
  const { items, cursor } = await walkExposures(env, part, after, PAGE)
  const arrivals = items.flatMap(({ emailHash, domain, seq }) =>
    emailHash ? [{ hash: emailHash, seq }] : getDomainAncestry(domain).flatMap((name) => about('domain', name, seq)),
  )
  return { cursor, arrivals }
}
