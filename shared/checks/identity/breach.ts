import * as z from 'zod'
import { emailField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { breachSchema } from '../../providers/breach.ts'
import { BREACH_PROVIDERS } from '../../providers/email-breaches.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { classify, describeFreshness, freshnessShape } from '../../verdicts/freshness.ts'
import { defineCheck } from '../check.ts'
import { adviceShape, advise, BY_EMAIL } from '../finding.ts'
import { listBreachFindings } from './breach-findings.ts'
import { emailEntry, lookUpBreaches } from './email-lookups.ts'

export const breach = defineCheck({
  name: 'breach',
  family: 'identity',
  summary: 'Lists the known data breaches that hold an email address.',
  description:
    'The source is Have I Been Pwned, or XposedOrNot where the deployment has no key for it; `consulted` says which. ' +
    'Breaches that the source classes as sensitive are not listed.',
  price: usd(0.1),
  input: z.object({ email: emailField }),
  output: z.object({
    ...freshnessShape,
    email: z.string(),
    record_type: z.literal('credential_exposure'),
    breach_count: z.int(),
    breaches: z.array(breachSchema),
    ...adviceShape,
  }),
  example: { email: 'pat@example.com' },
  sources: { essential: [BREACH_PROVIDERS] },
  failures: [429, 502],
  cacheEntry: ({ email }) => emailEntry('breach', email),
  findings: ({ breaches }) => listBreachFindings(breaches),
  watch: BY_EMAIL,
  async run({ email }, context) {
    const { reading, observedAt } = await lookUpBreaches(context, email)
    const breaches = requireAnswer(reading).value
    const coverage = assess({ restsOn: [reading], flagged: breaches.length > 0 })
    return {
      ...coverage,
      data: {
        ...describeFreshness('breach', classify(coverage), observedAt),
        email,
        record_type: 'credential_exposure' as const,
        breach_count: breaches.length,
        breaches,
        ...advise(listBreachFindings(breaches)),
      },
    }
  },
})
