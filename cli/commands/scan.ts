import type { Outcome } from '../../client/index.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { clearProgress, formatOutcome, formatTable, print, showProgress, toPrintable } from '../output.ts'
import { NotText, Unreadable } from '../read-text.ts'
import { EXIT } from '../run.ts'
import { type Finding, scanFile } from '../scan/scan-file.ts'
import { type Visit, walk } from '../scan/walk.ts'

interface Flags {
  ignore?: string[]
  encoding?: string
  json?: boolean
}

interface Tally {
  files_scanned: number
  findings: Finding[]
  ignored_count: number
  skipped: { path: string; reason: string }[]
  unreadable: { path: string; reason: string }[]
}

const MOST_PATHS_NAMED = 3

export async function scan(paths: string[], flags: Flags): Promise<number> {
  const tally: Tally = { files_scanned: 0, findings: [], ignored_count: 0, skipped: [], unreadable: [] }
  for (const path of paths) {
    for await (const one of walk(path)) {
      await visit(one, tally, flags)
      showProgress(`${countOf(tally.files_scanned, 'file')}: ${one.path}`)
    }
  }
  clearProgress()
  const isComplete = tally.files_scanned > 0 && tally.unreadable.length === 0
  const outcome = tally.findings.length > 0 ? 'flagged' : isComplete ? 'clean' : 'unknown'
  print(flags.json, { outcome, ...tally }, describeTally(tally, outcome))
  return EXIT[outcome]
}

async function visit({ path, skipped, fault }: Visit, tally: Tally, flags: Flags): Promise<void> {
  if (skipped) return void tally.skipped.push({ path, reason: skipped })
  if (fault) return void tally.unreadable.push({ path, reason: fault })
  try {
    for await (const finding of scanFile(path, flags.encoding)) {
      if (flags.ignore?.includes(finding.fingerprint)) tally.ignored_count++
      else tally.findings.push(finding)
    }
    tally.files_scanned++
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error
    if (error instanceof NotText) tally.skipped.push({ path, reason: 'binary' })
    else tally.unreadable.push({ path, reason: error.message })
  }
}

function describeTally(
  { findings, skipped, unreadable, files_scanned, ignored_count }: Tally,
  outcome: Outcome,
): string[] {
  const skips = [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => {
    const more = group.length > MOST_PATHS_NAMED ? ` and ${group.length - MOST_PATHS_NAMED} more` : ''
    return `Skipped (${reason}): ${group
      .slice(0, MOST_PATHS_NAMED)
      .map(({ path }) => path)
      .join(', ')}${more}`
  })
  const ignored = ignored_count > 0 ? `; ${ignored_count} ignored` : ''
  return [
    ...formatTable(findings.map((one) => [`${one.file}:${one.line}`, one.severity, one.description, one.fingerprint])),
    ...[...skips, ...unreadable.map(({ path, reason }) => `${path} ${reason}.`)].map(toPrintable),
    `${formatOutcome(outcome)}  ${countOf(findings.length, 'secret')} in ${countOf(files_scanned, 'file')}${ignored}.`,
  ]
}
