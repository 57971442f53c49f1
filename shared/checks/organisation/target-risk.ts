import * as z from 'zod'
import { possibleMatchesSchema } from '../../corpus/kinds/victim-posts.ts'
import { domainField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { recommend } from './advice.ts'
import { profileSources, readProfile, toEvidence } from './profile.ts'
import { factorSchema, levelSchema, listFactors, rate } from './scoring.ts'
import { weights } from './weights.ts'

export const targetRisk = defineCheck({
  name: 'target-risk',
  family: 'organisation',
  summary: 'Scores how likely an organisation is to be under attack, or about to be.',
  description:
    'Six signals count: a ransomware listing, stealer hits, breach history, mentions in the corpus, exploited CVEs in its own products, ' +
    'and lookalikes in the corpus. `signals` lists those that were found, and their weights add up to the score. ' +
    'The score ranks organisations; it is not a calibrated probability.',
  price: usd(0.5),
  input: z.object({ domain: domainField }),
  output: z.object({
    domain: z.string(),
    target_risk_score: z.int().nullable(),
    probability_tier: levelSchema,
    signals: z.array(factorSchema),
    possible_matches: possibleMatchesSchema,
    recommendation: z.string(),
  }),
  example: { domain: 'example.com' },
  sources: { ...profileSources, enrichedBy: ['indicators'] },
  async run({ domain }, context) {
    const { stolen_sessions: _unscored, ...signals } = await readProfile(context, domain)
    const coverage = assess(toEvidence(Object.values(signals), profileSources))
    const rating = rate(listFactors(weights.target, signals), coverage.degraded)
    return {
      ...coverage,
      data: {
        domain,
        target_risk_score: rating.score,
        probability_tier: rating.level,
        signals: rating.factors,
        possible_matches: signals.ransomware_listing.possibleMatches,
        recommendation: recommend(rating, coverage.degraded, signals.ransomware_listing),
      },
    }
  },
})
