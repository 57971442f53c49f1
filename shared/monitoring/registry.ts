import { getKeys } from '../corpus/indicators/keys.ts'
import type { Indicator } from '../identifiers/indicator.ts'
import type { Env } from '../platform/env.ts'
import { getVault } from '../platform/vault.ts'
import { getMask } from './probe.ts'
import type { Positions } from './walks.ts'

export const MOST_ASSETS = 1000

const COUNT = 'SELECT count(*) FROM assets WHERE account_id = ?1'
const COUNT_NEW = `SELECT count(*) FROM json_each(?2) sent
  WHERE NOT EXISTS (SELECT 1 FROM assets WHERE account_id = ?1 AND assets.key = sent.value ->> 0)`

/**
 * Adds all of the assets, or none if that would pass the limit; one statement decides, so calls at once cannot pass it
 * together. Returns how many the account then holds, or null.
 */
export async function addAssets(
  env: Env<'ACCOUNTS'>,
  accountId: string,
  assets: Indicator[],
  known: Positions,
): Promise<number | null> {
  const rows = assets.map((asset) => {
    const key = getKey(env, asset)
    return [key, asset.type, asset.value, getMask(key)]
  })
  const bound = [accountId, JSON.stringify(rows)]
  const [, after] = await env.ACCOUNTS.batch<{ total: number; missing: number }>([
    env.ACCOUNTS.prepare(
      `INSERT INTO assets (account_id, key, type, value, mask, known)
       SELECT ?1, value ->> 0, value ->> 1, value ->> 2, value ->> 3, ?3 FROM json_each(?2)
       WHERE (${COUNT}) + (${COUNT_NEW}) <= ${MOST_ASSETS} ON CONFLICT DO NOTHING`,
    ).bind(...bound, JSON.stringify(known)),
    env.ACCOUNTS.prepare(`SELECT (${COUNT}) AS total, (${COUNT_NEW}) AS missing`).bind(...bound),
  ])
  const counts = after?.results[0]
  return counts?.missing === 0 ? counts.total : null
}

/** In the order of registration. */
export async function listAssets(env: Env<'ACCOUNTS'>, accountId: string): Promise<Indicator[]> {
  const query = env.ACCOUNTS.prepare('SELECT type, value FROM assets WHERE account_id = ? ORDER BY id')
  return (await query.bind(accountId).all<Indicator>()).results
}

/** Returns those that were registered. */
export async function removeAssets(env: Env<'ACCOUNTS'>, accountId: string, assets: Indicator[]): Promise<string[]> {
  const { results } = await env.ACCOUNTS.prepare(
    'DELETE FROM assets WHERE account_id = ? AND key IN (SELECT value FROM json_each(?)) RETURNING value',
  )
    .bind(accountId, JSON.stringify(assets.map((asset) => getKey(env, asset))))
    .all<{ value: string }>()
  return results.map((row) => row.value)
}

function getKey(env: Env, asset: Indicator): string {
  return getKeys(getVault(env), asset)[0] ?? ''
}
