// How far a watch has come, and why it has stopped.
import type { VNode } from 'preact'
import type { Watch } from '../../../client/index.ts'
import { formatMoney, formatNumber } from '../format.ts'
import { Badge } from '../ui/layout.tsx'

const SHARES = { flagged: 'flagged', clean: 'clean', unknown: 'without a verdict', pending: 'waiting' } as const

export const isRunning = ({ state }: Watch): boolean => state === 'running'

export function getWatchTitle({ label, checks, watch_id }: Watch): string {
  return label || `${checks.join(', ')} (${watch_id.slice(-4)})`
}

/** Never green: that a run has ended says nothing of what it found. */
export function StateBadge({ watch }: { watch: Watch }): VNode {
  if (watch.state === 'paused') return <Badge tone="unsure">Paused</Badge>
  if (isRunning(watch)) return <Badge tone="accent">Running</Badge>
  return <Badge>{watch.every === 'once' ? 'Ended' : 'Watching'}</Badge>
}

export function Progress({ watch: { progress } }: { watch: Watch }): VNode {
  const shares = (Object.keys(SHARES) as (keyof typeof SHARES)[]).filter((share) => progress[share] > 0)
  return (
    <div class="progress long">
      <div class="bar" aria-hidden="true">
        {shares.map((share) => (
          <span key={share} class={share} style={{ flexGrow: progress[share] }} />
        ))}
      </div>
      {shares.map((share) => `${formatNumber(progress[share])} ${SHARES[share]}`).join(', ') || 'No subjects'}
    </div>
  )
}

function describeLimit({ monthly_limit_usd: limit, month_spent_usd: spent, every }: Watch): string {
  if (limit === null)
    return "Its API key has reached its monthly limit. Resume it with another key, or wait for the month's end."
  const wait = every === 'once' ? '' : ', or wait for the next UTC month'
  return `The next check would pass a monthly limit: its own, of which it has used ${formatMoney(spent)} of ${formatMoney(limit)}, or that of its API key. Raise its own under Edit${wait}.`
}

export function PauseNotice({ watch }: { watch: Watch }): VNode | null {
  if (!watch.paused_reason) return null
  const advice = {
    no_credit: (
      <>
        Your credit has run out. <a href="#usage">Add credit</a>, and it goes on within 15 minutes, or at once when you
        resume it.
      </>
    ),
    limit_reached: describeLimit(watch),
    invalid_key:
      'The API key that it spends as is revoked, has expired or may not run its checks. Resume it to use the key that you are signed in with.',
    requested: 'It was asked to pause, and checks nothing until you resume it.',
  }
  return (
    <p class="caution" role="status">
      <b>Paused.</b> {advice[watch.paused_reason]}
    </p>
  )
}
