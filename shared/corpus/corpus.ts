import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { toIso } from '../platform/time.ts'
import { type Reading, unanswered } from '../verdicts/reading.ts'
import { type CorpusPart, corpusParts } from '../verdicts/sources.ts'

/**
 * Runs a query on one part of the corpus, in one round trip with the part's state, so that an empty result from a
 * part that was never loaded, or cannot be read, is not mistaken for a miss. A query by keyed hash passes
 * `lostKey`, from `selectLostKey`.
 */
export async function readPart<Row>(
  env: Env<'CORPUS'>,
  part: CorpusPart,
  query: D1PreparedStatement,
  lostKey?: D1PreparedStatement,
): Promise<Reading<Row[]>> {
  try {
    const state = env.CORPUS.prepare(
      'SELECT max(loaded_at) AS loadedAt, min(stale_at) AS staleAt FROM loads WHERE part = ?',
    ).bind(part)
    const [states, rows, lost] = await env.CORPUS.batch(lostKey ? [state, query, lostKey] : [state, query])
    const { loadedAt, staleAt } = (states?.results[0] ?? {}) as { loadedAt?: number; staleAt?: number }
    if (!loadedAt) {
      const reason = `was never loaded: it needs ${corpusParts[part].needs}`
      return unanswered(part, 'not_loaded', reason, { permanent: true })
    }
    const isPartlyLost = Boolean(lost?.results.length)
    if (isPartlyLost && !rows?.results.length) {
      return unanswered(part, 'failed', 'was written under a data key that is no longer set', { permanent: true })
    }
    const status = isPartlyLost || (staleAt && staleAt <= Date.now()) ? 'stale' : 'ok'
    return { ok: true, source: part, status, asOf: toIso(loadedAt), value: (rows?.results ?? []) as Row[] }
  } catch (error) {
    logError('corpus.read_failed', error, { part })
    return unanswered(part, 'failed', 'could not be read')
  }
}

export async function getLoadedParts(env: Env<'CORPUS'>): Promise<Set<CorpusPart>> {
  const { results } = await env.CORPUS.prepare('SELECT DISTINCT part FROM loads').all<{ part: CorpusPart }>()
  return new Set(results.map((row) => row.part))
}
