import type { Outcome } from '../../client/index.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { formatOutcome, formatTable, toPrintable } from '../output.ts'
import type { Finding, Tally } from './tally.ts'

const MOST_PATHS_NAMED = 3
/** A binary file may hide a secret, and nobody chose to leave it out. */
const MOST_BINARIES_NAMED = 20

export function describeTally(tally: Tally, outcome: Outcome): string[] {
  const { findings, skipped, unreadable, files_scanned, commits_scanned, ignored_count, baseline_count } = tally
  const skips = [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const named = group.slice(0, reason === 'binary' ? MOST_BINARIES_NAMED : MOST_PATHS_NAMED).map(({ path }) => path)
    const more = group.length > named.length ? ` and ${group.length - named.length} more` : ''
    return `Skipped (${reason}): ${named.join(', ')}${more}`
  })
  const extent = commits_scanned === undefined ? countOf(files_scanned, 'file') : countOf(commits_scanned, 'commit')
  const counts = [
    `${countOf(findings.length, 'secret')} in ${extent}`,
    ...(ignored_count > 0 ? [`${ignored_count} ignored`] : []),
    ...(baseline_count > 0 ? [`${baseline_count} in the baseline`] : []),
  ]
  return [
    ...formatTable(findings.map(toCells)),
    ...[...skips, ...unreadable.map(({ path, reason }) => `${path} ${reason}.`)].map(toPrintable),
    `${formatOutcome(outcome)}  ${counts.join('; ')}.`,
  ]
}

function toCells({ file, line, commit, severity, description, confidence, fingerprint }: Finding): string[] {
  const place = commit && file === '-' ? '(message)' : `${file}:${line}`
  const kind = confidence === 'low' ? `${description} (low confidence)` : description
  return [place, severity, kind, fingerprint, commit?.slice(0, 12) ?? '']
}
