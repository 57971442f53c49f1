import * as z from 'zod'
import { possibleMatchesSchema } from '../../corpus/kinds/victim-posts.ts'
import { domainField } from '../../identifiers/fields.ts'
import { countOf } from '../../platform/count-of.ts'
import { usd } from '../../platform/money.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { recommend } from './advice.ts'
import { dimensionsSchema, profileSources, readProfile, scoreDimensions, toEvidence } from './profile.ts'
import { explain, factorSchema, gradeSchema, levelSchema, listFactors, MAX_SCORE, rate } from './scoring.ts'
import { weights } from './weights.ts'

export const identityRiskScore = defineCheck({
  name: 'identity-risk-score',
  family: 'organisation',
  summary: "Scores an organisation's exposure from 0 to 100 over six dimensions, with a grade.",
  description:
    'Higher is worse. The dimensions add up to the score, and so do the named factors. A dimension that could not be determined is null. ' +
    'A degraded score is a lower bound.',
  price: usd(0.35),
  input: z.object({ domain: domainField }),
  output: z.object({
    domain: z.string(),
    risk_score: z.int().nullable(),
    max_score: z.int(),
    risk_level: levelSchema,
    grade: gradeSchema,
    dimension_scores: dimensionsSchema,
    risk_factors: z.array(z.string()),
    factors: z.array(factorSchema),
    summary: z.string(),
    possible_matches: possibleMatchesSchema,
    recommendation: z.string(),
  }),
  example: { domain: 'example.com' },
  sources: profileSources,
  async run({ domain }, context) {
    const profile = await readProfile(context, domain)
    const coverage = assess(toEvidence(Object.values(profile), profileSources))
    const rating = rate(listFactors(weights.organisation, profile), coverage.degraded)
    const { score, level, grade, factors } = rating
    const scored = `scores ${coverage.degraded ? 'at least ' : ''}${score} of ${MAX_SCORE}, from ${countOf(factors.length, 'factor')}`
    return {
      ...coverage,
      data: {
        domain,
        risk_score: score,
        max_score: MAX_SCORE,
        risk_level: level,
        grade,
        dimension_scores: scoreDimensions(profile, factors),
        risk_factors: explain(factors),
        factors,
        summary: `${domain} ${score === null ? 'could not be scored' : scored}.`,
        possible_matches: profile.ransomware_listing.possibleMatches,
        recommendation: recommend(rating, coverage.degraded, profile.ransomware_listing),
      },
    }
  },
})
