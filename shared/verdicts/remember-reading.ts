import type { CacheEntry, VerdictCache } from './cache.ts'
import type { Reading } from './reading.ts'

export interface Remembered<T> {
  reading: Reading<T>
  observedAt: number
}

/** Caches one provider's answer, for as long as its policy keeps a finding or a miss. A failure is never kept. */
export async function rememberReading<T>(
  cache: VerdictCache,
  entry: CacheEntry,
  load: () => Promise<Reading<T>>,
  isFinding: (value: T) => boolean,
): Promise<Remembered<T>> {
  const { value, observedAt } = await cache.remember(entry, {
    load,
    classify(reading) {
      if (!reading.ok) return null
      return isFinding(reading.value) ? 'flagged' : 'clean'
    },
  })
  return { reading: value, observedAt }
}
