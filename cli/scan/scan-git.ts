import { StringDecoder } from 'node:string_decoder'
import type { Blobs, DiffPlace } from '../../shared/engines/secrets/diff/reader.ts'
import type { PlacedMatch } from '../../shared/engines/secrets/passage.ts'
import { Unreadable } from '../read-text.ts'
import { askGit, streamBlobs, streamGit } from './git.ts'
import { findSecrets, readToScan, scanAdditions } from './scan-stream.ts'
import type { Tally } from './tally.ts'

/** A change that git's diff does not show. */
interface Hidden extends Blobs {
  file: string
  commit: string | null
}

/** These overrule whatever in the user's configuration would change what a diff shows. */
const DIFF_OPTIONS = [
  '--unified=3',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--submodule=short',
  '--find-renames',
  '--irreversible-delete',
  '--full-index',
]
const LOG_OPTIONS = [
  '--cc',
  '--root',
  '--full-history',
  '--no-show-signature',
  '--encoding=UTF-8',
  // A message is indented, so that no line of it is taken for a header.
  '--format=commit %H%n%w(0,4,4)%B',
]

/** Scans what the next commit would add. */
export async function scanStaged(paths: string[], tally: Tally, encoding?: string): Promise<void> {
  await scanChanges(['diff', '--cached', ...DIFF_OPTIONS, '--', ...paths], tally, encoding).catch(async (error) => {
    // Outside a repository, `git diff` complains of its options instead.
    await askGit(['rev-parse'])
    throw error
  })
}

/** Scans what each commit of a range added, and its message. Without a range, those of every ref. */
export async function scanHistory(
  range: string | true,
  paths: string[],
  tally: Tally,
  encoding?: string,
): Promise<void> {
  const revisions = range === true ? ['--all'] : ['--end-of-options', ...range.trim().split(/\s+/)]
  const log = ['log', ...DIFF_OPTIONS, ...LOG_OPTIONS, ...revisions, '--', ...paths]
  tally.commits_scanned = await scanChanges(log, tally, encoding)
  if (await isCutShort(revisions))
    tally.unreadable.push({ path: '.git', reason: 'is a shallow clone: fetch the rest with git fetch --unshallow' })
  else if (range === true && tally.commits_scanned === 0)
    tally.unreadable.push({
      path: '.git',
      reason: `has no commit${paths.length > 0 ? ' that changes those paths' : ''}`,
    })
}

/** Whether the commits reach the place where a shallow clone breaks off. */
async function isCutShort(revisions: string[]): Promise<boolean> {
  if ((await askGit(['rev-parse', '--is-shallow-repository'])).trim() !== 'true') return false
  return (await askGit(['rev-list', '--max-parents=0', ...revisions, '--'])) !== ''
}

/** Returns the number of commits. */
async function scanChanges(args: string[], tally: Tally, encoding?: string): Promise<number> {
  const hidden: Hidden[] = []
  function onBinary({ file, commit }: DiffPlace, blobs: Blobs | null): void {
    if (file === null || blobs === null) tally.skip(file ?? '-', 'binary')
    else if (!tally.excludes(file)) hidden.push({ file, commit, ...blobs })
  }
  const commits = await scanAdditions(readDiff(args), tally, { isOwn: true, onBinary })
  await scanHidden(hidden, tally, encoding)
  return commits
}

/** A diff holds each file in its own encoding. Read as UTF-8, every code page keeps its lines and its ASCII. */
async function* readDiff(args: string[]): AsyncGenerator<string> {
  const decoder = new StringDecoder()
  for await (const bytes of streamGit(args)) yield decoder.write(bytes)
  yield decoder.end()
}

/** Git also calls a file binary that is in UTF-16, or that `.gitattributes` keeps out of diffs. */
async function scanHidden(changes: Hidden[], tally: Tally, encoding?: string): Promise<void> {
  for await (const [{ file, commit, before }, source] of streamBlobs(changes, ({ after }) => after)) {
    try {
      const matches: PlacedMatch[] = []
      await findSecrets(readToScan(file, encoding, source), (match) => matches.push(match))
      tally.files_scanned++
      const old = await listFingerprints(matches.length > 0 ? before : [], encoding)
      for (const match of matches) if (!old.has(match.fingerprint)) tally.add(match, file, commit)
    } catch (error) {
      tally.fail(file, error)
    }
  }
}

/** The secrets in some blobs. An id of zeros stands for no file. */
async function listFingerprints(ids: string[], encoding?: string): Promise<Set<string>> {
  const found = new Set<string>()
  const blobs = ids.filter((id) => /[^0]/.test(id))
  for await (const [id, source] of streamBlobs(blobs, (id) => id)) {
    await findSecrets(readToScan(id, encoding, source), ({ fingerprint }) => found.add(fingerprint)).catch((error) => {
      if (!(error instanceof Unreadable)) throw error
    })
  }
  return found
}
