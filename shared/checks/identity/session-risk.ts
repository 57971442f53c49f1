import * as z from 'zod'
import { emailField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { getHighestSeverity, severitySchema } from '../../platform/severity.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { BY_EMAIL } from '../finding.ts'
import { listSessionFindings, readSessions, SESSION_ACTION, sessionSchema } from './sessions.ts'

export const sessionRisk = defineCheck({
  name: 'session-risk',
  family: 'identity',
  summary: 'Finds live stolen session cookies and credentials of an email address.',
  description:
    "It searches the records that the operator imported. Expired cookies are left out, and no cookie's value is ever held.",
  price: usd(0.3),
  input: z.object({ email: emailField }),
  output: z.object({
    email: z.string(),
    record_type: z.literal('credential_exposure'),
    found: z.boolean(),
    session_count: z.int(),
    highest_severity: severitySchema.nullable(),
    sessions: z.array(sessionSchema),
    action_required: z.string().optional(),
  }),
  example: { email: 'pat@example.com' },
  sources: { essential: ['sessions'] },
  failures: [500],
  findings: ({ sessions }) => listSessionFindings(sessions),
  watch: BY_EMAIL,
  async run({ email }, { env }) {
    const reading = requireAnswer(await readSessions(env, email))
    const sessions = reading.value
    const found = sessions.length > 0
    return {
      ...assess({ restsOn: [reading], flagged: found }),
      data: {
        email,
        record_type: 'credential_exposure' as const,
        found,
        session_count: sessions.total,
        highest_severity: getHighestSeverity(sessions),
        sessions,
        ...(found && { action_required: SESSION_ACTION }),
      },
    }
  },
})
