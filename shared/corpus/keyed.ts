import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { getVault } from '../platform/vault.ts'

export const LOST_KEY = 'was written under a data key that is no longer set'

/**
 * Selects a row if `column` holds, after one of `prefixes`, a keyed hash whose data key is no longer set. No lookup
 * can find such a row, so a miss proves nothing. It probes the column's index between the versions that are known.
 */
export function selectLostKey(env: Env<'CORPUS'>, table: string, column: string, prefixes = ['']): D1PreparedStatement {
  const versions = getVault(env)
    .indexes('', '')
    .map((hash) => hash.slice(0, hash.indexOf('.') + 1))
    .sort()
  const gaps = prefixes.flatMap((prefix) =>
    [...versions, '~'].map((version, index) => [prefix + (index ? `${versions[index - 1]}~` : ''), prefix + version]),
  )
  return env.CORPUS.prepare(
    `SELECT 1 FROM json_each(?) gap CROSS JOIN ${table} kept
    ON kept.${column} > gap.value ->> 0 AND kept.${column} < gap.value ->> 1 LIMIT 1`,
  ).bind(JSON.stringify(gaps))
}

/** Refuses while the corpus holds personal records that no key that is set can find. */
export async function requireDataKeys(env: Env<'CORPUS'>): Promise<void> {
  const probes = {
    sessions: selectLostKey(env, 'sessions', 'email_hash'),
    'identity links': selectLostKey(env, 'identity_links', 'email_hash'),
    cards: selectLostKey(env, 'cards', 'card_hash'),
    indicators: selectLostKey(env, 'indicators', 'key', ['email:', 'phone:']),
  }
  const results = await env.CORPUS.batch(Object.values(probes))
  const lost = Object.keys(probes).filter((_, index) => results[index]?.results.length)
  if (lost.length > 0) throw wrongDataKey(lost.join(' and '), ", or erase those records' source")
}

export function wrongDataKey(records: string, alternative = ''): Refusal {
  const remedy = `Set that key as DATA_KEY or in DATA_KEY_PREVIOUS${alternative}. A retry cannot help until then.`
  const message = `Some ${records} were written under a data key that is no longer set. ${remedy}`
  return new Refusal('not_configured', message, { status: 500 })
}
