// The way from a subject to the accounts that watch it. An entry too many is harmless, so it is written first.
import type { SubjectKind } from '../checks/finding.ts'
import { getSessionHashes } from '../corpus/kinds/sessions.ts'
import type { Env } from '../platform/env.ts'
import { getVault } from '../platform/vault.ts'
import { getWatches } from './watch.ts'

const REHASHED_AT_ONCE = 2000

/** One for each data key, the current one first. An email's is that of its stolen sessions, which keep nothing else of it. */
export function getSubjectHashes(env: Env, { kind, value }: { kind: SubjectKind; value: string }): string[] {
  return kind === 'email' ? getSessionHashes(env, value) : getVault(env).indexes('watched', value)
}

export function insertWatched(
  env: Env<'ACCOUNTS'>,
  watch: { id: string; accountId: string },
  hashes: string[],
): D1PreparedStatement {
  return env.ACCOUNTS.prepare('INSERT OR IGNORE INTO watched_subjects SELECT value, ?, ? FROM json_each(?)').bind(
    watch.id,
    watch.accountId,
    JSON.stringify(hashes),
  )
}

export function deleteWatched(env: Env<'ACCOUNTS'>, watchId: string, hashes: string[]): D1PreparedStatement {
  return env.ACCOUNTS.prepare(
    'DELETE FROM watched_subjects WHERE watch_id = ? AND hash IN (SELECT value FROM json_each(?))',
  ).bind(watchId, JSON.stringify(hashes))
}

/** For each account, those of the hashes that it watches. */
export function findWatchers(env: Env<'ACCOUNTS'>, hashes: string[]): Promise<Map<string, string[]>> {
  const query = env.ACCOUNTS.prepare(
    'SELECT DISTINCT account_id, hash FROM watched_subjects WHERE hash IN (SELECT value FROM json_each(?))',
  )
  return groupByAccount(query.bind(JSON.stringify(hashes)))
}

/** Removes an address from every account's watches, with its findings. Returns how many watches had it. */
export async function eraseWatchedEmail(env: Env<'ACCOUNTS' | 'WATCHES'>, email: string): Promise<number> {
  let erased = 0
  for (const [accountId, hashes] of await findWatchers(env, getSubjectHashes(env, { kind: 'email', value: email }))) {
    erased += await getWatches(env, accountId).erase(hashes)
  }
  return erased
}

/** After `DATA_KEY` has changed, new sessions arrive under other hashes than those of the subjects. */
export async function rehashSubjects(env: Env<'ACCOUNTS' | 'WATCHES'>): Promise<void> {
  const [version] = getVault(env).index('watched', '').split('.')
  const outdated = env.ACCOUNTS.prepare(
    `SELECT account_id, hash FROM watched_subjects WHERE hash < ?1 || '.'
     UNION ALL SELECT account_id, hash FROM watched_subjects WHERE hash > ?1 || '/' LIMIT ${REHASHED_AT_ONCE}`,
  )
  for (const [accountId, hashes] of await groupByAccount(outdated.bind(version))) {
    await getWatches(env, accountId).rehash(hashes)
  }
}

async function groupByAccount(query: D1PreparedStatement): Promise<Map<string, string[]>> {
  const groups = Map.groupBy(await query.raw<[string, string]>(), ([accountId]) => accountId)
  return new Map([...groups].map(([accountId, rows]) => [accountId, rows.map(([, hash]) => hash)]))
}
