import * as z from 'zod'
import { findSessions, type StolenSession } from '../../corpus/kinds/sessions.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, withTotal } from '../../platform/lists.ts'
import { SEVERITIES, severitySchema } from '../../platform/severity.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { categorySeverity, findService, services } from './services.ts'

export const sessionSchema = z.object({
  domain: z.string(),
  session_type: z.enum(['cookie', 'credential']),
  cookie_name: z.string(),
  severity: severitySchema,
  service_category: z.string(),
  channel_source: z.string(),
  ingested_at: z.string(),
})
export type Session = z.infer<typeof sessionSchema>

/** The longest domain first, as `findService` chooses. */
const RANKS = services
  .flatMap(({ domains, category }) =>
    domains.map((domain): [string, number] => [domain, SEVERITIES.indexOf(categorySeverity[category])]),
  )
  .sort(([a], [b]) => b.length - a.length)

/** An address's live stolen sessions as a caller sees them, most severe first. */
export async function readSessions(
  env: Env<'CORPUS'>,
  email: string,
  { agenticOnly = false } = {},
): Promise<Reading<Counted<Session>>> {
  const reading = await findSessions(env, email, { agenticOnly, ranks: RANKS })
  return mapReading(reading, (sessions) => withTotal(sessions.map(describeSession), sessions.total))
}

function describeSession({ domain, sessionType, cookieName, source, ingestedAt }: StolenSession): Session {
  const category = findService(domain)?.category ?? 'other'
  return {
    domain,
    session_type: sessionType,
    cookie_name: cookieName,
    severity: categorySeverity[category],
    service_category: category,
    channel_source: source,
    ingested_at: ingestedAt,
  }
}
