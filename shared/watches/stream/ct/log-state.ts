import type { Env } from '../../../platform/env.ts'

/** Entries that were passed over, from `start` up to `end`. */
export interface Gap {
  start: number
  end: number
  /** A sentence for the operator. */
  reason: string
  at: number
  /** How many more syncs will try to read it. */
  triesLeft: number
}

export interface LogState {
  /** The index of the next entry to read; null until a checkpoint has said where the head is. */
  position: number | null
  /** By the latest checkpoint. */
  size: number | null
  /** When the newest checkpoint that has been read to its end was fetched. */
  caughtUpAt: number | null
  /** Why the latest sync stopped short. */
  error: string | null
  /** The log has asked not to be called before this. */
  retryAt: number
  /** The latest ones. */
  gaps: Gap[]
  /** The entries in all gaps, also in those that are no longer listed. */
  skipped: number
}

/** By monitoring prefix. */
export type Logs = Map<string, LogState>

const MOST_GAPS = 30

export function createLogState(): LogState {
  return { position: null, size: null, caughtUpAt: null, error: null, retryAt: 0, gaps: [], skipped: 0 }
}

export function addGap(log: LogState, gap: Omit<Gap, 'at'>): void {
  log.gaps = [...log.gaps, { ...gap, at: Date.now() }].slice(-MOST_GAPS)
  log.skipped += gap.end - gap.start
}

export function closeGap(log: LogState, gap: Gap): void {
  log.gaps = log.gaps.filter((other) => other !== gap)
  log.skipped -= gap.end - gap.start
}

export async function readLogs(env: Env<'CORPUS'>): Promise<Logs> {
  const rows = await env.CORPUS.prepare('SELECT url, state FROM ct_logs ORDER BY url').raw<[string, string]>()
  return new Map(rows.map(([url, state]) => [url, JSON.parse(state)]))
}

/** Writes those that have changed, and removes any others. */
export async function writeLogs(env: Env<'CORPUS'>, logs: Logs): Promise<void> {
  const json = JSON.stringify(Object.fromEntries(logs))
  const steps = [
    'DELETE FROM ct_logs WHERE url NOT IN (SELECT key FROM json_each(?))',
    `INSERT INTO ct_logs SELECT key, value FROM json_each(?) WHERE true
     ON CONFLICT DO UPDATE SET state = excluded.state WHERE state <> excluded.state`,
  ]
  await env.CORPUS.batch(steps.map((sql) => env.CORPUS.prepare(sql).bind(json)))
}

export function forgetLogs(env: Env<'CORPUS'>): Promise<void> {
  return writeLogs(env, new Map())
}
