import * as z from 'zod'
import { possibleMatchesSchema } from '../../corpus/kinds/victim-posts.ts'
import { domainField, emailField } from '../../identifiers/fields.ts'
import { countOf } from '../../platform/count-of.ts'
import { usd } from '../../platform/money.ts'
import { SECOND } from '../../platform/time.ts'
import { assess, type Evidence, getCoverage, mergeEvidence } from '../../verdicts/coverage.ts'
import { type CheckContext, defineCheck } from '../check.ts'
import { readPersonSignals } from './person-signals.ts'
import { dimensionsSchema, profileSources, readProfile, scoreDimensions, toEvidence } from './profile.ts'
import { explain, getWorstLevel, gradeSchema, levelSchema, listFactors, rate } from './scoring.ts'
import { weights } from './weights.ts'

const agentSchema = z.object({
  identity: z.string(),
  risk_score: z.int().nullable(),
  grade: gradeSchema,
  risk_level: levelSchema,
  risk_factors: z.array(z.string()),
  degraded: z.boolean(),
})

const resultSchema = z.object({
  domain: z.string(),
  domain_score: z.int().nullable(),
  domain_grade: gradeSchema,
  domain_risk: levelSchema,
  dimension_scores: dimensionsSchema,
  domain_factors: z.array(z.string()),
  possible_matches: possibleMatchesSchema,
  agent_count: z.int(),
  highest_agent_risk: levelSchema.nullable(),
  agents: z.array(agentSchema),
  degraded: z.boolean(),
})

interface Scored<T> {
  item: T
  evidence: Evidence
}

export const bulkIdentityRisk = defineCheck({
  name: 'bulk-identity-risk',
  family: 'organisation',
  summary: 'Scores up to 10 organisations, each with up to 5 of its email addresses.',
  description:
    'Each domain is scored as identity-risk-score does it, and each address by its breaches, infections and stolen sessions. ' +
    'The counts are of targets whose domain or worst address is at that level. Each target and address has its own `degraded`.',
  price: usd(2),
  input: z.object({
    targets: z
      .array(z.object({ domain: domainField, agents: z.array(emailField).max(5).nullish() }))
      .min(1)
      .max(10),
  }),
  output: z.object({
    queried: z.int(),
    critical_count: z.int(),
    high_count: z.int(),
    summary: z.string(),
    results: z.array(resultSchema),
  }),
  example: { targets: [{ domain: 'example.com', agents: ['pat@example.com'] }, { domain: 'example.org' }] },
  sources: { ...profileSources, enrichedBy: [...profileSources.enrichedBy, 'hibp'] },
  deadlineMs: 30 * SECOND,
  async run({ targets }, context) {
    const scored = await Promise.all(
      targets.map(({ domain, agents }) => scoreTarget(context, domain, [...new Set(agents)])),
    )
    const results = scored.map(({ item }) => item)
    const levels = results.map((result) => getWorstLevel([result.domain_risk, result.highest_agent_risk ?? 'LOW']))
    const [critical = 0, high = 0] = ['CRITICAL', 'HIGH'].map(
      (wanted) => levels.filter((level) => level === wanted).length,
    )
    const incomplete = results.filter(
      (result) => result.degraded || result.agents.some((agent) => agent.degraded),
    ).length
    return {
      ...assess(mergeEvidence(scored.map(({ evidence }) => evidence))),
      hasCompleteItem: results.some((result) => !result.degraded),
      inconclusive: incomplete > 0,
      data: {
        queried: results.length,
        critical_count: critical,
        high_count: high,
        summary: `Of ${countOf(results.length, 'target')}: ${critical} critical, ${high} high, ${incomplete} not completely checked.`,
        results,
      },
    }
  },
})

async function scoreTarget(
  context: CheckContext,
  domain: string,
  emails: string[],
): Promise<Scored<z.infer<typeof resultSchema>>> {
  const [profile, people] = await Promise.all([readProfile(context, domain), scoreInTurn(context, emails)])
  const evidence = toEvidence(Object.values(profile), profileSources)
  const { degraded } = getCoverage(evidence)
  const { score, grade, level, factors } = rate(listFactors(weights.organisation, profile), degraded)
  const agents = people.map(({ item }) => item)
  return {
    evidence: mergeEvidence([evidence, ...people.map((person) => person.evidence)]),
    item: {
      domain,
      domain_score: score,
      domain_grade: grade,
      domain_risk: level,
      dimension_scores: scoreDimensions(profile, factors),
      domain_factors: explain(factors),
      possible_matches: profile.ransomware_listing.possibleMatches,
      agent_count: agents.length,
      highest_agent_risk: getWorstLevel(agents.map((agent) => agent.risk_level)),
      agents,
      degraded,
    },
  }
}

/** One address at a time, so that a slow target cannot take every connection. */
async function scoreInTurn(context: CheckContext, emails: string[]): Promise<Scored<z.infer<typeof agentSchema>>[]> {
  const people = []
  for (const email of emails) {
    const signals = await readPersonSignals(context, email)
    // Sessions that the operator never imported are no gap, but those that cannot be searched may be this person's.
    const degraded = Object.values(signals).some(({ reading }) => !['ok', 'not_loaded'].includes(reading.status))
    const { score, grade, level, factors } = rate(listFactors(weights.person, signals), degraded)
    people.push({
      evidence: toEvidence(Object.values(signals), {}),
      item: { identity: email, risk_score: score, grade, risk_level: level, risk_factors: explain(factors), degraded },
    })
  }
  return people
}
