import { usd } from '../../platform/money.ts'
import { getHighestSeverity } from '../../platform/severity.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { sessionRisk } from '../identity/session-risk.ts'
import { readSessions } from '../identity/sessions.ts'

const ACTION =
  'Revoke the listed sessions and tokens, and every other credential that the agent could read. ' +
  'Then review its tools, its MCP servers and what it did since, before giving it new ones.'

export const promptInjectionBreach = defineCheck({
  name: 'prompt-injection-breach',
  family: 'agent',
  summary: 'Finds live sessions and credentials of an email address that were stolen through an AI agent.',
  description:
    'It searches only the session records that the operator imported with `agentic: true`, and is unavailable without one.',
  price: usd(0.35),
  input: sessionRisk.input,
  output: sessionRisk.output.omit({ record_type: true }),
  example: sessionRisk.example,
  sources: { essential: ['sessions'] },
  searches: ['agentic_session'],
  failures: [500],
  async run({ email }, { env }) {
    const reading = requireAnswer(await readSessions(env, email, { agenticOnly: true }))
    const sessions = reading.value
    const coverage = assess({ restsOn: [reading], flagged: sessions.length > 0 })
    const advice = coverage.flagged ? { action_required: ACTION } : {}
    const tally = { session_count: sessions.total, highest_severity: getHighestSeverity(sessions) }
    return { ...coverage, data: { email, found: coverage.flagged, ...tally, sessions, ...advice } }
  },
})
