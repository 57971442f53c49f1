import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { UsagePage } from '../../../client/index.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import { toUsd, usd } from '../../../shared/platform/money.ts'
import { DAY, toDay } from '../../../shared/platform/time.ts'
import { formatDay, formatMoney, formatNumber } from '../format.ts'
import { Card } from '../ui/layout.tsx'

const DAYS = 30
const MEASURES = { calls: 'Calls', spent: 'Spend' } as const

type Daily = UsagePage['daily']

export interface Total {
  calls: number
  spent: number
}

function addUp(rows: Daily): Total {
  return {
    calls: rows.reduce((sum, row) => sum + row.calls, 0),
    spent: toUsd(rows.reduce((sum, row) => sum + usd(row.charged_usd), 0)),
  }
}

export function sumUsage(daily: Daily, by: 'day' | 'check'): Map<string, Total> {
  return new Map([...Map.groupBy(daily, (row) => row[by])].map(([name, rows]) => [name, addUp(rows)]))
}

/** The top of the axis: a round number whose half is round too. */
function roundUp(highest: number, least: number): number {
  const wanted = Math.max(highest, least)
  const power = 10 ** Math.floor(Math.log10(wanted))
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= wanted) ?? 10)
}

const describe = ({ calls, spent }: Total) => `${countOf(calls, 'call')}, ${formatMoney(spent)}`

export function UsageChart({ daily }: { daily: Daily }): VNode {
  const [measure, setMeasure] = useState<keyof Total>('calls')
  const [pointed, setPointed] = useState<string | null>(null)
  const totals = sumUsage(daily, 'day')
  const days = Array.from({ length: DAYS }, (_, index) => toDay(Date.now() - (DAYS - 1 - index) * DAY))
  const getTotal = (day: string) => totals.get(day) ?? { calls: 0, spent: 0 }
  const describeDay = (day: string) => `${formatDay(day, false)}: ${describe(getTotal(day))}`
  const top = roundUp(Math.max(...days.map((day) => getTotal(day)[measure])), measure === 'calls' ? 2 : 0.1)
  const format = measure === 'calls' ? formatNumber : formatMoney

  const switches = Object.entries(MEASURES).map(([name, title]) => (
    <button key={name} type="button" aria-pressed={name === measure} onClick={() => setMeasure(name as keyof Total)}>
      {title}
    </button>
  ))
  const note = pointed ? describeDay(pointed) : `${describe(addUp(daily))}. Days are UTC.`
  return (
    <Card title="The last 30 days" note={note} actions={switches}>
      <div class="chart">
        <div class="levels" aria-hidden="true">
          {[top, top / 2, 0].map((level) => (
            <span key={level}>{format(level)}</span>
          ))}
        </div>
        <ol onPointerLeave={() => setPointed(null)}>
          {days.map((day) => (
            <li key={day} aria-label={describeDay(day)} onPointerEnter={() => setPointed(day)}>
              {getTotal(day)[measure] > 0 && <span style={{ height: `${(100 * getTotal(day)[measure]) / top}%` }} />}
            </li>
          ))}
        </ol>
        <div class="days" aria-hidden="true">
          <span>{formatDay(days[0] ?? '', false)}</span>
          <span>Today</span>
        </div>
      </div>
    </Card>
  )
}
