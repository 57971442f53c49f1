import { countOf } from '../../platform/count-of.ts'
import { getHighestSeverity } from '../../platform/severity.ts'
import type { CheckContext } from '../check.ts'
import { lookUpBreaches, lookUpInfections } from '../identity/email-lookups.ts'
import { readSessions } from '../identity/sessions.ts'
import { type Signal, toSignal } from './scoring.ts'
import { byAge, byCount } from './strength.ts'
import type { weights } from './weights.ts'

export type PersonSignals = Record<keyof typeof weights.person, Signal>

const SESSION_STRENGTH = { CRITICAL: 1, HIGH: 0.9, MEDIUM: 0.6, LOW: 0.3 }

export async function readPersonSignals(context: CheckContext, email: string): Promise<PersonSignals> {
  const [breaches, infections, sessions] = await Promise.all([
    lookUpBreaches(context, email),
    lookUpInfections(context, email),
    readSessions(context.env, email),
  ])
  return {
    breached_address: toSignal(breaches.reading, ({ length }) =>
      length > 0
        ? { strength: byCount(length, 10), detail: `The address is in ${countOf(length, 'breach', 'breaches')}.` }
        : null,
    ),
    infected_device: toSignal(infections.reading, (logs) => {
      if (logs.length === 0) return null
      const strength = Math.max(...logs.map((log) => byAge(log.date_compromised)))
      return { strength, detail: `The address is in ${countOf(logs.length, 'infostealer log')}.` }
    }),
    live_sessions: toSignal(sessions, (found) => {
      const severity = getHighestSeverity(found)
      const detail = `The address has ${countOf(found.total, 'live stolen session')}, the worst of them ${severity}.`
      return severity && { strength: SESSION_STRENGTH[severity], detail }
    }),
  }
}
