import type { Breach } from '../../providers/breach.ts'
import { getEmailBreaches } from '../../providers/email-breaches.ts'
import { getEmailInfections, type Infection } from '../../providers/hudson-rock.ts'
import type { ProviderContext } from '../../providers/provider.ts'
import type { CacheEntry } from '../../verdicts/cache.ts'
import type { CachePolicy } from '../../verdicts/freshness.ts'
import { type Remembered, rememberReading } from '../../verdicts/remember-reading.ts'

export function emailEntry(policy: CachePolicy, email: string): CacheEntry {
  return { policy, subject: email, personal: true }
}

const isNotEmpty = (list: unknown[]) => list.length > 0

export function lookUpBreaches(context: ProviderContext, email: string): Promise<Remembered<Breach[]>> {
  return rememberReading(context.cache, emailEntry('breach', email), () => getEmailBreaches(context, email), isNotEmpty)
}

export function lookUpInfections(context: ProviderContext, email: string): Promise<Remembered<Infection[]>> {
  return rememberReading(
    context.cache,
    emailEntry('infostealer', email),
    () => getEmailInfections(context, email),
    isNotEmpty,
  )
}
