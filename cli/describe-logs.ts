import { countOf } from '../shared/platform/count-of.ts'
import type { LogStatus } from '../shared/watches/stream/ct/status.ts'
import { formatTable } from './output.ts'

/** Nothing while no log is followed; otherwise it ends with a blank line. */
export function describeLogs(logs: LogStatus[]): string[] {
  if (logs.length === 0) return []
  const rows = logs.map(({ url, lag, lag_seconds: seconds, skipped, error, retry_at }) => [
    url,
    lag === null ? 'unknown' : `${countOf(lag, 'entry', 'entries')}${seconds ? `, ${countOf(seconds, 'second')}` : ''}`,
    skipped.toLocaleString('en'),
    [error, retry_at && `It is left alone until ${retry_at}.`].filter(Boolean).join(' '),
  ])
  const gaps = logs.flatMap(({ url, gaps }) =>
    gaps.map(
      ({ start, end, reason, retrying }) =>
        `Skipped ${start} to ${end - 1} of ${url}: ${reason}${retrying ? ' They will be asked for again.' : ''}`,
    ),
  )
  return [...formatTable([['CERTIFICATE LOG', 'LAG', 'SKIPPED', ''], ...rows]), ...gaps, '']
}
