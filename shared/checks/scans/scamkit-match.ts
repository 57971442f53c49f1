import * as z from 'zod'
import { usd } from '../../platform/money.ts'
import { toIso } from '../../platform/time.ts'
import { getCoverage, requireAnswer } from '../../verdicts/coverage.ts'
import { hasFailed } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'
import { type Identification, identifyId, kitReportSchema } from './identify-kit.ts'

export const fingerprintIdField = z
  .string()
  .trim()
  .regex(/^[Kk][Ii][Tt]_[0-9a-fA-F]{64}$/, 'must be kit_ followed by 64 hex digits')
  .toLowerCase()

const sightingSchema = z.object({
  origin: z.enum(['operator', 'you']),
  source: z.string().nullable().describe("The operator's import"),
  host: z.string().nullable(),
  count: z.int(),
  first_seen: z.string(),
  last_seen: z.string(),
  exfil_endpoints: z.array(z.string()),
})

export const scamkitMatch = defineCheck({
  name: 'scamkit-match',
  family: 'scans',
  summary: 'Looks up a kit fingerprint: its family, and where it has been seen.',
  description:
    "Sightings are the operator's imports and your own submissions, never another customer's. " +
    'An id that matches no labelled kit is unknown, which does not mean safe. With no labelled kit at all, matched is null and the call is free.',
  price: usd(0.1),
  input: z.object({ fingerprint_id: fingerprintIdField }),
  output: kitReportSchema.extend({
    matched: z.boolean().nullable(),
    first_seen: z.string().nullable(),
    last_seen: z.string().nullable(),
    sightings: z.array(sightingSchema).describe('The latest first; of your own, those on the last 100 hosts'),
  }),
  example: { fingerprint_id: 'kit_b59785b7b3059c840b1ed8b0199f803447980eca981ef7de89a04c4f01902b04' },
  sources: { restsOn: ['kits'] },
  failures: [500],
  async run({ fingerprint_id: id }, context) {
    const identification = await identifyId(context, id)
    const { report, evidence, imports, history } = identification
    const sightings = listSightings(identification)
    const earliest = Math.min(history?.firstSeen ?? Number.POSITIVE_INFINITY, ...imports.map((kit) => kit.importedAt))
    // With no kit imported, the caller's own sightings are still an answer, though no verdict.
    const failures = evidence.restsOn.filter(hasFailed)
    if (!evidence.flagged) failures.forEach(requireAnswer)
    const coverage = getCoverage(evidence)
    return {
      ...coverage,
      inconclusive: true,
      data: {
        matched: coverage.flagged || (coverage.degraded ? null : false),
        ...report,
        first_seen: sightings.length > 0 ? toIso(earliest) : null,
        last_seen: sightings[0]?.last_seen ?? null,
        sightings,
      },
    }
  },
})

function listSightings({ imports, history }: Identification): z.infer<typeof sightingSchema>[] {
  const imported = imports.map(({ source, importedAt, endpoints }) => ({
    origin: 'operator' as const,
    source,
    host: null,
    count: 1,
    first_seen: toIso(importedAt),
    last_seen: toIso(importedAt),
    exfil_endpoints: endpoints,
  }))
  const own = (history?.submissions ?? []).map(({ host, times, firstSeen, lastSeen, endpoints }) => ({
    origin: 'you' as const,
    source: null,
    host: host || null,
    count: times,
    first_seen: toIso(firstSeen),
    last_seen: toIso(lastSeen),
    exfil_endpoints: endpoints,
  }))
  return [...imported, ...own].sort((a, b) => b.last_seen.localeCompare(a.last_seen))
}
