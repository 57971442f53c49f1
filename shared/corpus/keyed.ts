import type { Env } from '../platform/env.ts'
import { getVault } from '../platform/vault.ts'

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
