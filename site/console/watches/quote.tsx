import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Account, Watch } from '../../../client/index.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import { toUsd, usd } from '../../../shared/platform/money.ts'
import { SECOND } from '../../../shared/platform/time.ts'
import { formatDuration, formatMoney, formatNumber } from '../format.ts'
import { useAction } from '../hooks.ts'
import { ActionButton } from '../ui/form.tsx'
import { Card, Failure, Figures } from '../ui/layout.tsx'
import { type Column, Table } from '../ui/table.tsx'
import type { Quote } from './order.ts'
import type { Rejection } from './read-list.ts'

const RUNS_IN_30_DAYS: Record<Watch['every'], number> = { once: 0, hour: 720, day: 30, week: 5, month: 1 }

const REJECTIONS: Column<Rejection>[] = [
  { title: 'Line', isNumber: true, show: ({ line }) => formatNumber(line) },
  { title: 'Why it is left out', show: ({ reason }) => <bdi class="long">{reason}</bdi> },
]

/** What running again and again comes to. */
export function describeRepeats(costUsd: number, every: Watch['every']): string {
  const runs = RUNS_IN_30_DAYS[every]
  if (runs === 0) return 'It does not run again by itself.'
  return `In 30 days it runs ${countOf(runs, 'time')}, for up to ${formatMoney(toUsd(usd(costUsd) * runs))}.`
}

interface QuoteCardProps {
  quote: Quote
  account?: Account
  /** The watch that the list is added to. */
  watch?: Watch
  onStart(): Promise<void>
}

export function QuoteCard({ quote, account, watch, onStart }: QuoteCardProps): VNode {
  const { subjects, rejected, repeats, read, options, costUsd, seconds, warnings } = quote
  const action = useAction()
  const top = useRef<HTMLDivElement>(null)
  useEffect(() => top.current?.focus(), [])

  const limit = (watch ?? options).monthly_limit_usd ?? Number.POSITIVE_INFINITY
  const isShort = account && costUsd > account.credits_usd
  const notes = [
    `The price is the list price, if every check gives a verdict. ${describeRepeats(costUsd, options.every ?? 'week')}`,
    watch && 'A subject that the watch has already is not checked again now.',
    read.length > 0 && `Read the column ${read.join('; and ')}.`,
    subjects.length > 0 &&
      `The list starts with ${subjects
        .slice(0, 3)
        .map(({ value }) => value)
        .join(', ')}.`,
    repeats > 0 && `${countOf(repeats, 'repeat is', 'repeats are')} checked only once.`,
  ]
  const cautions = [
    ...warnings,
    costUsd + (watch?.month_spent_usd ?? 0) > limit &&
      `The monthly limit of ${formatMoney(limit)} does not cover this, so the watch will pause part of the way.`,
    isShort &&
      `Your balance is ${formatMoney(account.credits_usd)}. Unless a plan, free calls or a card cover the rest, the watch will pause when that is used up.`,
    rejected.length > 0 && `${countOf(rejected.length, 'line has', 'lines have')} something that will not be checked.`,
  ]
  const list = (texts: unknown[], look: string) =>
    texts.filter(Boolean).map((text) => (
      <p key={String(text)} class={look}>
        {String(text)}
      </p>
    ))
  return (
    <div ref={top} tabIndex={-1} class="quote">
      <Card title="The price" note={!action.isBusy && !action.error && 'Nothing has been spent yet.'}>
        <Figures figures={{ Subjects: formatNumber(subjects.length), 'One run': formatMoney(costUsd) }} />
        <p>A run takes {formatDuration(seconds * SECOND)}, and goes on when you close this page.</p>
        {list(notes, 'muted long')}
        {list(cautions, 'caution')}
        {rejected.length > 0 && <Table label="Lines left out" rows={rejected} columns={REJECTIONS} />}
        <Failure error={action.error} />
        {subjects.length > 0 && (
          <div class="actions">
            <ActionButton
              label={`${watch ? 'Add' : 'Start'} for up to ${formatMoney(costUsd)}`}
              look="primary"
              action={action}
              work={onStart}
            />
          </div>
        )}
      </Card>
    </div>
  )
}
