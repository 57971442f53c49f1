import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { findEpssScores } from './epss.ts'
import { findKevByCve, type KevEntry } from './kev.ts'

/** In each reading, null means that the list does not hold the CVE. */
export interface Exploitation {
  kev: Reading<KevEntry | null>
  epss: Reading<number | null>
}

/** Whether a CVE is known to be exploited, and how likely that is to happen. */
export async function lookUpCve(env: Env<'CORPUS'>, cveId: string): Promise<Exploitation> {
  const [kev, scores] = await Promise.all([findKevByCve(env, cveId), findEpssScores(env, [cveId])])
  return { kev, epss: mapReading(scores, (found) => found[cveId]?.score ?? null) }
}
