import type { Buffer } from 'node:buffer'
import { type DiffOptions, DiffReader } from '../../shared/engines/secrets/diff/reader.ts'
import { hasDiffHeaders } from '../../shared/engines/secrets/diff.ts'
import { Passage, type PlacedMatch, toPiece } from '../../shared/engines/secrets/passage.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { peek } from '../../shared/platform/peek.ts'
import { showProgress } from '../output.ts'
import { readText } from '../read-text.ts'
import type { Tally } from './tally.ts'

/** Standard input is a diff if it has a diff's headers within this many characters. */
const SAMPLE_LENGTH = 2 ** 20

/** Standard input may be a diff, of which only what it adds counts. A file is read whole, since it holds it all. */
export async function scanFile(path: string, tally: Tally, encoding?: string): Promise<void> {
  try {
    const [head, text] = await peek(readToScan(path, encoding), path === '-' ? SAMPLE_LENGTH : 0)
    if (hasDiffHeaders(head.join(''))) {
      await scanAdditions(text, tally, { onBinary: ({ file }) => tally.skip(file ?? '-', 'binary') })
    } else {
      await findSecrets(text, (match) => tally.add(match, path))
      tally.files_scanned++
    }
  } catch (error) {
    tally.fail(path, error)
  }
}

/** Returns the number of commits that the diff names. */
export async function scanAdditions(
  diff: AsyncIterable<string>,
  tally: Tally,
  options: Omit<DiffOptions, 'onMatch'>,
): Promise<number> {
  const reader = new DiffReader({
    ...options,
    onMatch: (match, { file, commit }) => tally.add(match, file ?? '-', commit),
  })
  const { totals } = reader
  try {
    for await (const piece of diff) {
      reader.write(piece)
      if (totals.commits > 0 && process.stderr.isTTY) showProgress(countOf(totals.commits, 'commit'))
    }
  } finally {
    reader.end()
    tally.countDiff(totals.textFiles)
  }
  return totals.commits
}

export async function findSecrets(text: AsyncIterable<string>, report: (match: PlacedMatch) => void): Promise<void> {
  const passage = new Passage(1, report)
  try {
    for await (const piece of text) passage.add(toPiece(piece, 0, true))
  } finally {
    // A secret before the place where a file breaks off is still a finding.
    passage.end()
  }
}

export function readToScan(path: string, encoding?: string, source?: AsyncIterable<Buffer>): AsyncGenerator<string> {
  return readText(path, { encoding, source, gunzip: false, isQuiet: true, isLenient: true })
}
