import type { Env } from '../../platform/env.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { readPart } from '../corpus.ts'
import { getSpan } from '../indicators/keys.ts'

/** Joins a table's `host_key` to the spans in `?1`. `span.key` is then the index of the domain that was asked for. */
export function underDomains(table: string): string {
  return `json_each(?1) span CROSS JOIN ${table} ON host_key >= span.value ->> 0 AND host_key < span.value ->> 1`
}

export function toSpans(domains: string[]): string {
  return JSON.stringify(domains.map((value) => getSpan({ type: 'domain', value })))
}

const PERIODS = { ever: '?2 IS NULL', liveAt: 'expires_at > ?2', before: 'coalesce(seen_at, ingested_at) < ?2' }

/** How many records lie at or under each domain, in the order asked. A time is in epoch ms. */
export async function countUnder(
  env: Env<'CORPUS'>,
  part: 'sessions' | 'machine_credentials',
  domains: string[],
  period: keyof typeof PERIODS = 'ever',
  time: number | null = null,
): Promise<Reading<number[]>> {
  const query = env.CORPUS.prepare(
    `SELECT span.key AS asked, count(*) AS count FROM ${underDomains(part)} WHERE ${PERIODS[period]} GROUP BY span.key`,
  ).bind(toSpans(domains), time)
  return mapReading(await readPart<{ asked: number; count: number }>(env, part, query), (rows) => {
    const counts = new Map(rows.map(({ asked, count }) => [asked, count]))
    return domains.map((_, index) => counts.get(index) ?? 0)
  })
}
