import * as z from 'zod'
import { DAY, HOUR, MINUTE, SECOND, toIso } from '../platform/time.ts'

export type VerdictClass = 'flagged' | 'clean' | 'degraded'

/** How long each class of result is kept, in milliseconds. A class that is not listed is never cached. */
const lifetimes = {
  breach: { flagged: 7 * DAY, clean: 12 * HOUR, degraded: 5 * MINUTE },
  infostealer: { flagged: 7 * DAY, clean: 6 * HOUR, degraded: 5 * MINUTE },
  'sim-swap': { flagged: DAY, clean: 15 * MINUTE, degraded: 5 * MINUTE },
  'oauth-watchlist': { flagged: 7 * DAY, clean: 12 * HOUR, degraded: 5 * MINUTE },
  domain: { flagged: DAY, clean: HOUR, degraded: 5 * MINUTE },
  'ip-intel': { flagged: HOUR, clean: HOUR },
  'secret-scan': { clean: DAY },
  'package-maintainers': { clean: DAY },
  'maintainer-exposure': { flagged: 7 * DAY, clean: 6 * HOUR },
  'rdap-bootstrap': { clean: DAY },
  'key-directory': { clean: MINUTE },
} satisfies Record<string, Partial<Record<VerdictClass, number>>>

export type CachePolicy = keyof typeof lifetimes

export function getLifetime(policy: CachePolicy, verdictClass: VerdictClass): number {
  const lifetime: Partial<Record<VerdictClass, number>> = lifetimes[policy]
  return lifetime[verdictClass] ?? 0
}

/** Degraded wins over flagged: a partial finding should be looked at again soon. */
export function classify({ flagged, degraded }: { flagged: boolean; degraded: boolean }): VerdictClass {
  if (degraded) return 'degraded'
  return flagged ? 'flagged' : 'clean'
}

export const freshnessShape = { observed_at: z.string(), valid_for_seconds: z.int(), expires_at: z.string() }
export type Freshness = z.infer<z.ZodObject<typeof freshnessShape>>

export function describeFreshness(policy: CachePolicy, verdictClass: VerdictClass, observedAt: number): Freshness {
  const lifetime = getLifetime(policy, verdictClass)
  return {
    observed_at: toIso(observedAt),
    valid_for_seconds: lifetime / SECOND,
    expires_at: toIso(observedAt + lifetime),
  }
}
