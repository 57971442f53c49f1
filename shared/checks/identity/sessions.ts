import * as z from 'zod'
import type { StolenSession } from '../../corpus/kinds/sessions.ts'
import { bySeverity, severitySchema } from '../../platform/severity.ts'
import { categorySeverity, findService } from './services.ts'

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

/** Stolen sessions as a caller sees them, most severe first. */
export function describeSessions(sessions: StolenSession[]): Session[] {
  const describe = ({ domain, sessionType, cookieName, source, ingestedAt }: StolenSession): Session => {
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
  return sessions.map(describe).sort(bySeverity)
}
