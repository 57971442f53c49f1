import type { VNode } from 'preact'
import type { OpenDay } from '../../../client/index.ts'
import { formatNumber } from '../format.ts'
import { DayChart } from '../ui/chart.tsx'

function describe({ open, by_severity }: OpenDay): string {
  const shares = Object.entries(by_severity).flatMap(([severity, count]) =>
    count > 0 ? `${formatNumber(count)} ${severity.toLowerCase()}` : [],
  )
  return `${formatNumber(open)} open${shares.length > 0 ? ` (${shares.join(', ')})` : ''}`
}

export function HistoryChart({ days, watch }: { days: OpenDay[]; watch?: string }): VNode {
  const today = days.at(-1)
  return (
    <DayChart
      title={`Open findings over time${watch ? `: ${watch}` : ''}`}
      note={`${today ? `Now: ${describe(today)}. ` : ''}Each bar is the end of a UTC day.`}
      bars={days.map((day) => ({ day: day.day, value: day.open, description: describe(day) }))}
      leastTop={2}
      format={formatNumber}
    />
  )
}
