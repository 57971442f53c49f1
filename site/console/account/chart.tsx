import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { UsagePage } from '../../../client/index.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import { toUsd, usd } from '../../../shared/platform/money.ts'
import { DAY, toDay } from '../../../shared/platform/time.ts'
import { formatMoney, formatNumber } from '../format.ts'
import { DayChart } from '../ui/chart.tsx'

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

const describe = ({ calls, spent }: Total) => `${countOf(calls, 'call')}, ${formatMoney(spent)}`

export function UsageChart({ daily }: { daily: Daily }): VNode {
  const [measure, setMeasure] = useState<keyof Total>('calls')
  const totals = sumUsage(daily, 'day')
  const days = Array.from({ length: DAYS }, (_, index) => toDay(Date.now() - (DAYS - 1 - index) * DAY))
  const getTotal = (day: string) => totals.get(day) ?? { calls: 0, spent: 0 }

  const switches = Object.entries(MEASURES).map(([name, title]) => (
    <button key={name} type="button" aria-pressed={name === measure} onClick={() => setMeasure(name as keyof Total)}>
      {title}
    </button>
  ))
  return (
    <DayChart
      title="The last 30 days"
      note={`${describe(addUp(daily))}. Days are UTC.`}
      actions={switches}
      bars={days.map((day) => ({ day, value: getTotal(day)[measure], description: describe(getTotal(day)) }))}
      leastTop={measure === 'calls' ? 2 : 0.1}
      format={measure === 'calls' ? formatNumber : formatMoney}
    />
  )
}
