import { bindRows } from '../../../shared/corpus/bulk.ts'
import { getCoveringKeys } from '../../../shared/corpus/indicators/keys.ts'
import { IS_ACTIVE } from '../../../shared/corpus/indicators/publications.ts'
import { parseIndicator } from '../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../shared/identifiers/invalid.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { getVault } from '../../../shared/platform/vault.ts'
import { isPattern } from './terms.ts'

const PUBLISHED = `SELECT i.key, p.value FROM json_each(?1) wanted CROSS JOIN indicators i ON i.key = wanted.value
  CROSS JOIN publications p ON p.indicator_id = i.id AND ${IS_ACTIVE}`

/** For each value, the most specific published listing that flags it, such as the range around an address. */
export async function findCoveringValues(env: Env<'CORPUS'>, values: string[]): Promise<string[]> {
  const indicators = values.flatMap((value) => (isPattern(value) ? [] : (attempt(parseIndicator, value) ?? [])))
  const covers = indicators.map((indicator) => getCoveringKeys(getVault(env), indicator))
  if (covers.flat().length === 0) return []
  const found = await env.CORPUS.batch<{ key: string; value: string }>(bindRows(env, PUBLISHED, new Set(covers.flat())))
  const listed = new Map(found.flatMap(({ results }) => results).map(({ key, value }) => [key, value]))
  return covers.flatMap((keys) => keys.flatMap((key) => listed.get(key) ?? []).slice(0, 1))
}
