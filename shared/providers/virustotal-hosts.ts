import * as z from 'zod'
import { SECOND, toIso } from '../platform/time.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import type { ProviderContext } from './provider.ts'
import { requestVirusTotal } from './virustotal.ts'
import { engineCountsSchema, keepJudged } from './virustotal-scans.ts'

export interface Host {
  type: 'domain' | 'ip'
  value: string
}

export interface HostReport {
  reputation: number | null
  /** Counts of engines, or null where none has judged it. VirusTotal's `total_votes` counts its users instead. */
  malicious: number | null
  suspicious: number | null
  asOwner: string
  country: string
  /** Newest first. */
  resolutions: { date: string | null; hostname: string; ipAddress: string }[]
}

const MOST_RESOLUTIONS = 10

const reportReply = z.object({
  data: z.object({
    attributes: z.object({
      reputation: z.int().nullish(),
      last_analysis_stats: engineCountsSchema.nullish(),
      as_owner: z.string().nullish(),
      country: z.string().nullish(),
    }),
  }),
})

const resolution = z.object({
  date: z.number().min(0).max(1e11).nullish(),
  host_name: z.string().default(''),
  ip_address: z.string().default(''),
})
const resolutionsReply = z.object({ data: z.array(z.object({ attributes: resolution })) })

/** Reputation and passive DNS, in two calls. Null for a host that VirusTotal has never seen. */
export async function getHostReport(context: ProviderContext, host: Host): Promise<Reading<HostReport | null>> {
  const path = `/${host.type === 'ip' ? 'ip_addresses' : 'domains'}/${host.value}`
  const report = await requestVirusTotal<z.infer<typeof reportReply> | null>(context, { path }, reportReply, {
    notFound: null,
  })
  if (!report.ok) return report
  if (!report.value) return { ...report, value: null }

  const { reputation, last_analysis_stats: counts, as_owner, country } = report.value.data.attributes
  const engines = keepJudged(counts)
  const request = { path: `${path}/resolutions` }
  const history = await requestVirusTotal(context, request, resolutionsReply, { notFound: { data: [] } })
  return mapReading(history, ({ data }) => ({
    reputation: reputation ?? null,
    malicious: engines?.malicious ?? null,
    suspicious: engines?.suspicious ?? null,
    asOwner: as_owner ?? '',
    country: country ?? '',
    resolutions: data
      .map((entry) => entry.attributes)
      .sort((a, b) => (b.date ?? 0) - (a.date ?? 0))
      .slice(0, MOST_RESOLUTIONS)
      .map(({ date, host_name, ip_address }) => ({
        date: date ? toIso(date * SECOND) : null,
        hostname: host_name,
        ipAddress: ip_address,
      })),
  }))
}
