import * as z from 'zod'
import { findIdentityLinks } from '../../corpus/kinds/identity-links.ts'
import { emailField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'

const RECOMMENDATION =
  'Treat these identifiers as known to attackers: lock the phone numbers against SIM swaps, and do not rely on them to recover accounts.'

export const identityGraph = defineCheck({
  name: 'identity-graph',
  family: 'identity',
  summary: 'Lists the phone numbers and domains seen beside an email address in criminal dumps.',
  description:
    'It searches the records that the operator imported, which are kept encrypted and are decrypted for each request.',
  price: usd(0.35),
  input: z.object({ email: emailField }),
  output: z.object({
    email: z.string(),
    found: z.boolean(),
    correlated_identifiers: z.int(),
    correlated_phones: z.array(z.string()),
    correlated_domains: z.array(z.string()),
    sources: z.array(z.string()),
    recommendation: z.string().optional(),
  }),
  example: { email: 'pat@example.com' },
  sources: { essential: ['identity_links'] },
  failures: [500],
  async run({ email }, { env }) {
    const reading = requireAnswer(await findIdentityLinks(env, email))
    const { phones, domains, sources, unread } = reading.value
    const count = phones.length + domains.length + unread
    return {
      ...assess({ restsOn: [reading], flagged: count > 0 }),
      data: {
        email,
        found: count > 0,
        correlated_identifiers: count,
        correlated_phones: phones,
        correlated_domains: domains,
        sources,
        ...(unread > 0 && { truncated: true }),
        ...(count > 0 && { recommendation: RECOMMENDATION }),
      },
    }
  },
})
