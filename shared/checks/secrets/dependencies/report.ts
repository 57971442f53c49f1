import * as z from 'zod'
import { severitySchema } from '../../../platform/severity.ts'
import { DAY, toDay } from '../../../platform/time.ts'
import { valueOrNull } from '../../../verdicts/reading.ts'
import { getReadings, type Screening } from './screen.ts'

export const findingSchema = z.object({
  package: z.string(),
  severity: severitySchema,
  signal: z.literal('maintainer_infostealer'),
  most_recent: z.string().nullable().describe('The day of the latest infection.'),
  detail: z.string(),
})

export const unresolvedSchema = z.object({
  package: z.string(),
  reason: z.enum([
    'workspace',
    'local_path',
    'git',
    'url',
    'invalid_name',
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

export function toFinding({ name, maintainers }: Screening): z.infer<typeof findingSchema> | null {
  const infections = maintainers.flatMap((maintainer) => valueOrNull(maintainer.infections) ?? [])
  if (infections.length === 0) return null
  const latest = Math.max(...infections)
  const isRecent = Date.now() - latest <= RECENT
  const when = latest === 0 ? 'at an unknown date' : isRecent ? 'within the last 90 days' : 'more than 90 days ago'
  return {
    package: name,
    severity: isRecent ? 'HIGH' : 'MEDIUM',
    signal: 'maintainer_infostealer',
    // The exact time would single out one record at the provider, and so one person.
    most_recent: latest === 0 ? null : toDay(latest),
    detail: `An account that can publish this package was used on a computer that an infostealer infected ${when}.`,
  }
}

/** Why a package was not screened in full, or null if it was. */
export function toUnresolved(screening: Screening): Unresolved | null {
  const reason = getReason(screening)
  return reason && { package: screening.name, reason }
}

function getReason(screening: Screening): Unresolved['reason'] | null {
  const status = getReadings(screening).find((reading) => !reading.ok)?.status
  if (status === 'skipped') return 'not_reached'
  if (status) return status === 'rate_limited' || status === 'timeout' ? status : 'lookup_failed'
  if (!valueOrNull(screening.exists)) return 'not_found'
  return screening.maintainers.length === 0 ? 'no_maintainer_address' : null
}
