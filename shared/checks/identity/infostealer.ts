import * as z from 'zod'
import { emailField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { getEmailInfections } from '../../providers/hudson-rock.ts'
import type { CacheEntry } from '../../verdicts/cache.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { classify, describeFreshness, freshnessShape } from '../../verdicts/freshness.ts'
import { defineCheck } from '../check.ts'

const cacheEntry = ({ email }: { email: string }): CacheEntry => ({
  policy: 'infostealer',
  subject: email,
  personal: true,
})

export const infostealer = defineCheck({
  name: 'infostealer',
  family: 'identity',
  summary: 'Finds computers infected by infostealer malware on which an email address was used.',
  description: 'Each record is one infected device. Passwords and logins from the logs are never passed on.',
  price: usd(0.5),
  paygPrice: usd(0.15),
  input: z.object({ email: emailField }),
  output: z.object({
    ...freshnessShape,
    record_type: z.literal('credential_exposure'),
    email: z.string(),
    found: z.boolean(),
    stealer_count: z.int(),
    stealers: z.array(
      z.object({
        date_compromised: z.string(),
        computer_name: z.string(),
        operating_system: z.string(),
        malware_path: z.string(),
        total_corporate_services: z.int(),
        total_user_services: z.int(),
      }),
    ),
  }),
  example: { email: 'pat@example.com' },
  sources: { essential: ['hudsonrock'] },
  failures: [502],
  cacheEntry,
  async run({ email }, context) {
    const { value, observedAt } = await context.cache.remember(cacheEntry({ email }), {
      load: () => getEmailInfections(context, email),
      classify: (reading) => (reading.ok ? classify({ flagged: reading.value.length > 0, degraded: false }) : null),
    })
    const stealers = requireAnswer(value).value
    const coverage = assess({ restsOn: [value], flagged: stealers.length > 0 })
    return {
      ...coverage,
      data: {
        ...describeFreshness('infostealer', classify(coverage), observedAt),
        record_type: 'credential_exposure' as const,
        email,
        found: coverage.flagged,
        stealer_count: countDevices(stealers),
        stealers,
      },
    }
  },
})

/** One device can appear in several logs. A record that names no computer counts by itself. */
function countDevices(stealers: { computer_name: string; operating_system: string }[]): number {
  return new Set(
    stealers.map((log, index) => (log.computer_name ? `${log.computer_name}\n${log.operating_system}` : index)),
  ).size
}
