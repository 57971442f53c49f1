import type { Finding, Watch } from '../../../client/index.ts'
import { writeCsv } from '../../../shared/platform/csv.ts'
import { toDay } from '../../../shared/platform/time.ts'
import { getWatchTitle } from '../watches/status.tsx'

export function downloadFindings(findings: Finding[], watches: Watch[]): void {
  const titles = new Map(watches.map((watch) => [watch.watch_id, getWatchTitle(watch)]))
  const columns: Record<string, (finding: Finding) => string> = {
    Severity: ({ severity }) => severity,
    Subject: ({ subject }) => subject,
    Reference: ({ ref }) => ref ?? '',
    Finding: ({ title }) => title,
    'What to do': ({ action }) => action,
    Status: ({ status }) => status,
    Check: ({ check }) => check,
    Watch: ({ watch_id }) => titles.get(watch_id) ?? watch_id,
    'First seen': ({ first_seen }) => first_seen,
    'Last seen': ({ last_seen }) => last_seen,
    Evidence: ({ evidence }) => JSON.stringify(evidence),
    'Finding ID': ({ finding_id }) => finding_id,
  }
  const rows = findings.map((finding) => Object.values(columns).map((read) => read(finding)))
  const href = URL.createObjectURL(new Blob([writeCsv([Object.keys(columns), ...rows])], { type: 'text/csv' }))
  Object.assign(document.createElement('a'), { href, download: `findings-${toDay(Date.now())}.csv` }).click()
  URL.revokeObjectURL(href)
}
