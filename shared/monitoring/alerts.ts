import { type ExposurePart, walkExposures, walkIndicators } from '../corpus/arrivals.ts'
import type { Env } from '../platform/env.ts'
import { sha256Hex } from '../platform/vault.ts'
import type { Notice } from '../webhooks/notices.ts'
import { EXPOSURE_KINDS } from './exposures.ts'
import { findWatchers } from './probe.ts'
import { describeMatch } from './sweep.ts'

/** What one page of new records raises. */
export interface Alerts {
  notices: Notice[]
  /** To be committed together with them. */
  statements: D1PreparedStatement[]
  /** Where the page ends. */
  cursor: number
}

/** One alert for each asset and indicator that have not met before. Null when the page is too large. */
export async function findIndicatorAlerts(
  env: Env<'ACCOUNTS' | 'CORPUS'>,
  after: number,
  limit: number,
): Promise<Alerts | null> {
  const { items, cursor } = await walkIndicators(env, after, limit)
  const watchers = await findWatchers(env, 'indicators', items, { inside: true })
  if (!watchers) return null
  const matches = watchers.flatMap((watcher) => {
    const hit = items[watcher.subject]
    return hit && hit.seq > watcher.known ? [{ ...watcher, hit, hash: sha256Hex(hit.value).slice(0, 32) }] : []
  })
  if (matches.length === 0) return { notices: [], statements: [], cursor }

  const pairs = JSON.stringify(matches.map(({ assetId, hash }) => [assetId, hash]))
  const earlier = await env.ACCOUNTS.prepare(
    'SELECT key FROM json_each(?) CROSS JOIN asset_alerts ON asset_id = value ->> 0 AND indicator_hash = value ->> 1',
  )
    .bind(pairs)
    .raw<[number]>()
  const repeats = new Set(earlier.flat())
  const notices = matches
    .filter((_, index) => !repeats.has(index))
    .map(({ assetId, hash, accountId, asset, hit }): Notice => {
      return { id: `match:${assetId}:${hash}`, accountId, type: 'asset.matched', payload: describeMatch(asset, hit) }
    })
  const remember = env.ACCOUNTS.prepare(
    'INSERT OR IGNORE INTO asset_alerts SELECT value ->> 0, value ->> 1 FROM json_each(?)',
  )
  return { notices, statements: [remember.bind(pairs)], cursor }
}

/** One alert for each asset, with the count of its new records and nothing about them. Null when the page is too large. */
export async function findExposureAlerts(
  env: Env<'ACCOUNTS' | 'CORPUS'>,
  part: ExposurePart,
  after: number,
  limit: number,
): Promise<Alerts | null> {
  const { items, cursor } = await walkExposures(env, part, after, limit)
  const groups = [...Map.groupBy(items, (item) => item.domain)]
  const domains = groups.map(([value]) => ({ type: 'domain' as const, value }))
  // A leak site names the organisation, which concerns its subdomains too.
  const watchers = await findWatchers(env, part, domains, { inside: part === 'victims' })
  if (!watchers) return null

  const notices = [...Map.groupBy(watchers, (watcher) => watcher.assetId).values()].flatMap((hits): Notice[] => {
    const count = hits.flatMap(({ subject, known }) => groups[subject]?.[1].filter(({ seq }) => seq > known)).length
    if (!hits[0] || count === 0) return []
    const { assetId, accountId, asset } = hits[0]
    const payload = { asset, kind: EXPOSURE_KINDS[part], count }
    return [{ id: `${part}:${assetId}:${after}`, accountId, type: 'asset.exposed', payload }]
  })
  return { notices, statements: [], cursor }
}
