import * as z from 'zod'
import { ECOSYSTEMS, OTHER_ORIGINS, type Package } from '../../../engines/lockfiles/dependency.ts'
import { severitySchema } from '../../../platform/severity.ts'
import { DAY, toDay } from '../../../platform/time.ts'
import { isMalware } from '../../../providers/osv.ts'
import { type Reading, valueOrNull } from '../../../verdicts/reading.ts'
import type { VersionAdvisories } from './advisories.ts'
import { getReadings, type Screening } from './screen.ts'

/** All that was learnt of one package. */
export interface Examined extends Package {
  advisories: VersionAdvisories[]
  /** Only npm tells who maintains a package. */
  screening: Screening | undefined
}

const releaseShape = {
  package: z.string(),
  ecosystem: z.enum(ECOSYSTEMS),
  version: z.string().nullable(),
  introduced_by: z
    .string()
    .nullable()
    .describe('The direct dependency that brings it in. Null for a direct one, and where the file does not tell.'),
  advisories: z.array(z.string()).describe("OSV's ids, up to 20."),
}

export const vulnerableSchema = z.object(releaseShape)

export const findingSchema = z.object({
  ...releaseShape,
  severity: severitySchema,
  signal: z.enum(['malicious_package', 'maintainer_infostealer']),
  most_recent: z.string().nullable().describe('The day of the latest infection.'),
  detail: z.string(),
})
export type Finding = z.infer<typeof findingSchema>

export const unresolvedSchema = z.object({
  package: z.string(),
  reason: z.enum([
    ...OTHER_ORIGINS,
    'not_found',
    'no_maintainer_address',
    'not_reached',
    'rate_limited',
    'timeout',
    'lookup_failed',
  ]),
})
export type Unresolved = z.infer<typeof unresolvedSchema>

const RECENT = 90 * DAY
const MOST_IDS = 20

function describeRelease(
  { name, ecosystem }: Package,
  { version, introducedBy }: Package['versions'][number],
  ids: string[],
): z.infer<typeof vulnerableSchema> {
  return { package: name, ecosystem, version, introduced_by: introducedBy, advisories: ids.slice(0, MOST_IDS) }
}

export function listFindings(examined: Examined): Finding[] {
  return [...examined.advisories.flatMap((one) => toMalware(examined, one) ?? []), ...listInfections(examined)]
}

function toMalware(examined: Examined, advisories: VersionAdvisories): Finding | null {
  const { version, ids, isAlwaysMalicious } = advisories
  const reports = valueOrNull(ids)?.filter(isMalware) ?? []
  if (reports.length === 0) return null
  const isRemoved = examined.screening && valueOrNull(examined.screening.exists) === false
  const isCertain = version !== null || isAlwaysMalicious || isRemoved
  return {
    ...describeRelease(examined, advisories, reports),
    severity: isCertain ? 'CRITICAL' : 'HIGH',
    signal: 'malicious_package',
    most_recent: null,
    detail: isCertain
      ? `OSV lists this ${version === null ? 'package' : 'version'} as malicious.`
      : 'OSV lists some versions of this package as malicious. Send a lockfile to learn whether yours is one.',
  }
}

function listInfections(examined: Examined): Finding[] {
  const infections = examined.screening?.maintainers.flatMap(({ infections }) => valueOrNull(infections) ?? []) ?? []
  const [first] = examined.versions
  if (infections.length === 0 || !first) return []
  const latest = Math.max(...infections)
  const isRecent = Date.now() - latest <= RECENT
  const when = latest === 0 ? 'at an unknown date' : isRecent ? 'within the last 90 days' : 'more than 90 days ago'
  return [
    {
      ...describeRelease(examined, first, []),
      severity: isRecent ? 'HIGH' : 'MEDIUM',
      signal: 'maintainer_infostealer',
      // The exact time would single out one record at the provider, and so one person.
      most_recent: latest === 0 ? null : toDay(latest),
      detail: `An account that can publish this package was used on a computer that an infostealer infected ${when}.`,
    },
  ]
}

/** Without a version, most advisories are of faults long mended. */
export function listVulnerable(examined: Examined): z.infer<typeof vulnerableSchema>[] {
  return examined.advisories.flatMap((one) => {
    const ids = valueOrNull(one.ids)?.filter((id) => !isMalware(id)) ?? []
    return one.version !== null && ids.length > 0 ? describeRelease(examined, one, ids) : []
  })
}

export function listReadings({ advisories, screening }: Examined): Reading<unknown>[] {
  return [...(screening ? getReadings(screening) : []), ...advisories.map(({ ids }) => ids)]
}

/** Why a package was not screened in full, or null if it was. */
export function toUnresolved(examined: Examined): Unresolved | null {
  const reason = getReason(examined)
  return reason && { package: examined.name, reason }
}

function getReason(examined: Examined): Unresolved['reason'] | null {
  const { origin, screening } = examined
  if (origin !== 'registry') return origin
  const status = listReadings(examined).find((reading) => reading.status !== 'ok')?.status
  if (status === 'skipped') return 'not_reached'
  if (status) return status === 'rate_limited' || status === 'timeout' ? status : 'lookup_failed'
  if (!screening) return null
  if (!valueOrNull(screening.exists)) return 'not_found'
  return screening.maintainers.length === 0 ? 'no_maintainer_address' : null
}
