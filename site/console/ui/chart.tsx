import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { formatDay } from '../format.ts'
import { Card } from './layout.tsx'

interface Bar {
  day: string
  value: number
  description: string
}

interface DayChartProps {
  title: string
  /** Said while no day is pointed at. */
  note: string
  actions?: ComponentChildren
  /** One for each day, up to today. */
  bars: Bar[]
  /** The axis reaches at least this. */
  leastTop: number
  format(value: number): string
}

/** The top of the axis: a round number whose half is round too. */
function roundUp(highest: number, least: number): number {
  const wanted = Math.max(highest, least)
  const power = 10 ** Math.floor(Math.log10(wanted))
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= wanted) ?? 10)
}

const describe = ({ day, description }: Bar) => `${formatDay(day, false)}: ${description}`

export function DayChart({ title, note, actions, bars, leastTop, format }: DayChartProps): VNode {
  const [pointed, setPointed] = useState<string | null>(null)
  const shown = bars.find(({ day }) => day === pointed)
  const top = roundUp(Math.max(...bars.map(({ value }) => value)), leastTop)
  return (
    <Card title={title} note={shown ? describe(shown) : note} actions={actions}>
      <div class="chart">
        <div class="levels" aria-hidden="true">
          {[top, top / 2, 0].map((level) => (
            <span key={level}>{format(level)}</span>
          ))}
        </div>
        <ol onPointerLeave={() => setPointed(null)}>
          {bars.map((bar) => (
            <li key={bar.day} aria-label={describe(bar)} onPointerEnter={() => setPointed(bar.day)}>
              {bar.value > 0 && <span style={{ height: `${(100 * bar.value) / top}%` }} />}
            </li>
          ))}
        </ol>
        <div class="days" aria-hidden="true">
          <span>{formatDay(bars[0]?.day ?? '', false)}</span>
          <span>Today</span>
        </div>
      </div>
    </Card>
  )
}
