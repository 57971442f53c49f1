import type { Breach } from '../../providers/breach.ts'
import { getEmailBreaches } from '../../providers/email-breaches.ts'
import { getEmailInfections, type Infection } from '../../providers/hudson-rock.ts'
import type { ProviderContext } from '../../providers/provider.ts'
import { type Remembered, rememberReading } from '../../providers/remember-reading.ts'
import type { CacheEntry } from '../../verdicts/cache.ts'
import type { CachePolicy } from '../../verdicts/freshness.ts'

export function emailEntry(policy: CachePolicy, email: string): CacheEntry {
  return { policy, subject: email, personal: true }
}

const isNotEmpty = (list: unknown[]) => list.length > 0

export function lookUpBreaches(context: ProviderContext, email: string): Promise<Remembered<Breach[]>> {
  return rememberReading(context, emailEntry('breach', email), (own) => getEmailBreaches(own, email), isNotEmpty)
}

export function lookUpInfections(context: ProviderContext, email: string): Promise<Remembered<Infection[]>> {
  return rememberReading(context, emailEntry('infostealer', email), (own) => getEmailInfections(own, email), isNotEmpty)
}
