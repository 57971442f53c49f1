import * as z from 'zod'
import type { IndicatorHit } from '../../corpus/indicators/hit.ts'
import { matchEachIndicator } from '../../corpus/indicators/match.ts'
import { indicatorField } from '../../identifiers/indicator.ts'
import { usd } from '../../platform/money.ts'
import { assessEach } from '../../verdicts/coverage.ts'
import { getPresence } from '../../verdicts/presence.ts'
import { valueOrNull } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'

const hitSchema = z.object({
  listed_as: z.string().describe('The listing that matched: the value itself, or a domain or range that covers it.'),
  ioc_type: z.string(),
  source: z.string(),
  sources: z.array(z.string()),
  malware: z.string().nullable(),
  threat_actor: z.string().nullable(),
  confidence_score: z.int(),
  first_seen: z.string(),
  last_seen: z.string(),
  hit_count: z.int(),
})

export const bulkIoc = defineCheck({
  name: 'bulk-ioc',
  family: 'intel',
  summary: 'Matches up to 100 addresses, domains, URLs, hashes and other indicators against the corpus.',
  description:
    'Results are in the order sent. A listed domain also matches its subdomains and URLs, and a listed range its ' +
    'addresses. A miss is `matched: null` where the corpus holds nothing of that type, or a feed of that type lags.',
  price: usd(0.5),
  input: z.object({ iocs: z.array(indicatorField).min(1).max(100) }),
  output: z.object({
    queried: z.int(),
    matched: z.int(),
    results: z.array(
      z.object({ ioc_value: z.string(), matched: z.boolean().nullable(), ...hitSchema.partial().shape }),
    ),
  }),
  example: { iocs: ['203.0.113.9', 'hxxps://bad[.]example/login', 'example.org'] },
  sources: { essential: ['indicators'] },
  failures: [500],
  async run({ iocs }, { env }) {
    const readings = await matchEachIndicator(env, iocs)
    const results = readings.map((reading, index) => {
      const hit = valueOrNull(reading)
      return {
        ioc_value: iocs[index]?.value ?? '',
        matched: getPresence(reading, Boolean),
        ...(hit && describeHit(hit)),
      }
    })
    const matched = results.filter((result) => result.matched).length
    const coverage = assessEach({ restsOn: readings, flagged: matched > 0 })
    return { ...coverage, data: { queried: iocs.length, matched, results } }
  },
})

function describeHit(hit: IndicatorHit): z.infer<typeof hitSchema> {
  return {
    listed_as: hit.value,
    ioc_type: hit.type,
    source: hit.source,
    sources: hit.sources,
    malware: hit.malware,
    threat_actor: hit.actor,
    confidence_score: hit.confidence,
    first_seen: hit.firstSeen,
    last_seen: hit.lastSeen,
    hit_count: hit.hitCount,
  }
}
