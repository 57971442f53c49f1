import { SEVERITIES, type Severity } from '../../platform/severity.ts'
import { DAY, toDay } from '../../platform/time.ts'
import type { OpenDay } from '../schemas.ts'
import type { Store } from './store.ts'

export function countOpen(store: Store, watchId: string): number {
  return (
    store.all<{ open: number }>('SELECT total(change) AS open FROM open_changes WHERE watch = ?', watchId)[0]?.open ?? 0
  )
}

/** How many findings were open at the end of each UTC day, up to today. */
export function countOpenByDay(store: Store, days: number, watchId: string | undefined): OpenDay[] {
  const changes = store.all<{ day: string; rank: number; change: number }>(
    'SELECT day, rank, sum(change) AS change FROM open_changes WHERE ?1 IS NULL OR watch = ?1 GROUP BY day, rank',
    watchId ?? null,
  )
  return Array.from({ length: days }, (_, index) => {
    const day = toDay(Date.now() - (days - 1 - index) * DAY)
    const sum = (rank?: number) =>
      changes
        .filter((one) => one.day <= day && one.rank === (rank ?? one.rank))
        .reduce((all, { change }) => all + change, 0)
    const bySeverity = Object.fromEntries(SEVERITIES.map((severity, rank) => [severity, sum(rank)]))
    return { day, open: sum(), by_severity: bySeverity as Record<Severity, number> }
  })
}
