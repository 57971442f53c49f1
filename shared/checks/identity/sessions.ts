import * as z from 'zod'
import { findSessions, type StolenSession } from '../../corpus/kinds/sessions.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, withTotal } from '../../platform/lists.ts'
import { SEVERITIES, severitySchema } from '../../platform/severity.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { type Finding, onDay, rankFindings, rateTheft, readTime } from '../finding.ts'
import { categorySeverity, findService, services } from './services.ts'

export const sessionSchema = z.object({
  domain: z.string(),
  session_type: z.enum(['cookie', 'credential']),
  cookie_name: z.string(),
  severity: severitySchema,
  service_category: z.string(),
  channel_source: z.string(),
  ingested_at: z.string(),
  seen_at: z.string().optional().describe('When it was stolen, or else imported.'),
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

function describeSession({ domain, sessionType, cookieName, source, ingestedAt, seenAt }: StolenSession): Session {
  const category = findService(domain)?.category ?? 'other'
  return {
    domain,
    session_type: sessionType,
    cookie_name: cookieName,
    severity: categorySeverity[category],
    service_category: category,
    channel_source: source,
    ingested_at: ingestedAt,
    seen_at: seenAt,
  }
}

export const SESSION_ACTION: string =
  'Clean the infected device first. Then sign out of every session on the listed services and change their passwords: ' +
  'a stolen cookie gets past multi-factor authentication until its session is revoked.'

export function listSessionFindings(sessions: Session[]): Finding[] {
  return rankFindings(
    sessions.map(
      ({ domain, session_type, cookie_name, severity, service_category, ingested_at, seen_at = ingested_at }) => {
        const occurredAt = readTime(seen_at)
        const what = session_type === 'cookie' ? `The session cookie${cookie_name && ` ${cookie_name}`}` : 'A login'
        return {
          key: `${session_type} ${domain} ${cookie_name}`,
          severity: rateTheft(severity, occurredAt),
          title: `${what} for ${domain} was found stolen${onDay(occurredAt)}`,
          action: SESSION_ACTION,
          evidence: { domain, session_type, cookie_name, service_category, seen_at },
          occurredAt,
        }
      },
    ),
  )
}
