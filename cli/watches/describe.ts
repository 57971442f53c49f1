import type { Watch } from '../../client/index.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { formatUsd, usd } from '../../shared/platform/money.ts'

export function formatDollars(dollars: number): string {
  return `$${formatUsd(usd(dollars))}`
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return countOf(Math.max(1, seconds), 'second')
  if (seconds < 90 * 60) return countOf(Math.round(seconds / 60), 'minute')
  return seconds < 48 * 3600
    ? countOf(Math.round(seconds / 3600), 'hour')
    : countOf(Math.round(seconds / 86_400), 'day')
}

export function describeProgress({ progress: { total, pending, flagged, unknown }, spent_usd }: Watch): string {
  const done = `${total - pending} of ${countOf(total, 'check')} done`
  return `${done}: ${flagged} flagged, ${unknown} without a verdict. ${formatDollars(spent_usd)} charged.`
}

/** Why it is paused, and what ends that. */
export function describePause({ paused_reason, monthly_limit_usd: limit, month_spent_usd: spent }: Watch): string {
  if (paused_reason === 'no_credit') return 'The account has run out of credit. Add some to go on.'
  if (paused_reason === 'invalid_key')
    return 'Its API key has expired, was revoked or may not run its checks. Go on with another key.'
  if (paused_reason !== 'limit_reached') return 'Someone paused it.'
  const own = limit === null ? '' : `its own (${formatDollars(spent)} of ${formatDollars(limit)}; see --max-usd), `
  return `The next check would pass a spending limit: ${own}the key's monthly one, or the account's on debt.`
}
