import { countOf } from '../../shared/platform/count-of.ts'
import { clearProgress, print, showProgress } from '../output.ts'
import { EXIT } from '../run.ts'
import { readBaseline } from '../scan/baseline.ts'
import { describeTally } from '../scan/describe-tally.ts'
import { toSarif } from '../scan/sarif.ts'
import { scanHistory, scanStaged } from '../scan/scan-git.ts'
import { scanFile } from '../scan/scan-stream.ts'
import { type Filters, Tally } from '../scan/tally.ts'
import { walk } from '../scan/walk.ts'

interface Flags {
  staged?: boolean
  history?: string | true
  exclude?: string[]
  gitignore?: boolean
  minConfidence?: string
  ignore?: string[]
  baseline?: string
  encoding?: string
  json?: boolean
  sarif?: boolean
}

export async function scan(paths: string[], flags: Flags): Promise<number> {
  const isGit = Boolean(flags.staged || flags.history)
  const tally = new Tally(await createFilters(isGit ? [] : paths, flags))
  if (flags.history) await scanHistory(flags.history, paths, tally, flags.encoding)
  else if (flags.staged) await scanStaged(paths, tally, flags.encoding)
  else await scanPaths(paths, tally, flags)
  clearProgress()

  const outcome = tally.getOutcome()
  if (flags.sarif) print(true, toSarif(tally), [])
  else print(flags.json, { outcome, ...tally }, describeTally(tally, outcome))
  // A commit of nothing but a picture has no verdict, and is not blocked.
  const isSkippedByDesign = tally.skipped.some(
    ({ path, reason }) => path !== '-' && ['binary', 'excluded'].includes(reason),
  )
  return outcome === 'unknown' && isSkippedByDesign && tally.unreadable.length === 0 ? EXIT.clean : EXIT[outcome]
}

async function createFilters(folders: string[], flags: Flags): Promise<Filters> {
  const { exclude, ignore = [], minConfidence, baseline } = flags
  return {
    isExcluded: exclude ? (await import('../scan/exclude.ts')).createExcluder(exclude, ['.', ...folders]) : () => false,
    isIgnored: ({ fingerprint, confidence }) =>
      ignore.includes(fingerprint) || (minConfidence === 'high' && confidence === 'low'),
    isInBaseline: baseline !== undefined ? await readBaseline(baseline) : () => false,
  }
}

async function scanPaths(paths: string[], tally: Tally, { gitignore, encoding }: Flags): Promise<void> {
  for (const path of paths) {
    for await (const file of walk(path, tally, gitignore)) {
      await scanFile(file, tally, encoding)
      showProgress(`${countOf(tally.files_scanned, 'file')}: ${file}`)
    }
  }
}
