import type { CacheEntry } from '../verdicts/cache.ts'
import type { Reading } from '../verdicts/reading.ts'
import type { ProviderContext } from './provider.ts'

export interface Remembered<T> {
  reading: Reading<T>
  observedAt: number
}

/**
 * Caches one provider's answer, for as long as its policy keeps a finding or a miss. A failure is never kept, nor is an
 * answer for which `isFinding` gives null. The lookup outlasts a caller in a hurry, who reads a time-out.
 */
export async function rememberReading<T>(
  context: ProviderContext,
  entry: CacheEntry,
  load: (context: ProviderContext) => Promise<Reading<T>>,
  isFinding: (value: T) => boolean | null,
): Promise<Remembered<T>> {
  const { value, observedAt } = await context.cache.remember(entry, {
    load: () => load({ ...context, egress: context.egress.unhurried() }),
    // With no time left nothing is sent, and the provider's client names the source that was late.
    giveUp: () => load({ ...context, egress: context.egress.until(0) }),
    classify(reading) {
      const isFlagged = reading.ok ? isFinding(reading.value) : null
      if (isFlagged === null) return null
      return isFlagged ? 'flagged' : 'clean'
    },
  })
  return { reading: value, observedAt }
}
