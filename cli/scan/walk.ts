import { readdir, stat } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { UsageError } from '../usage-error.ts'
import { listIgnored } from './git-ignored.ts'
import type { Tally } from './tally.ts'

const SKIPPED_FOLDERS = ['.git', 'node_modules']

/** The files at or under a path, in order. The tally is told what is passed over. Only `--exclude` skips a named path. */
export async function* walk(path: string, tally: Tally, followsGitignore = false): AsyncGenerator<string> {
  if (path === '-') return yield path
  const stats = await stat(path).catch(({ code }) => {
    throw new UsageError(`${path} ${code === 'ENOENT' ? 'does not exist' : `could not be read (${code})`}.`)
  })
  if (stats.isDirectory()) yield* walkFolder(path, tally, followsGitignore ? await listIgnored(path) : new Set())
  else if (!tally.excludes(path)) yield path
}

async function* walkFolder(folder: string, tally: Tally, ignored: Set<string>): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(({ code }) => String(code))
  if (typeof entries === 'string')
    return void tally.unreadable.push({ path: folder, reason: `could not be read (${entries})` })
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name)
    if (SKIPPED_FOLDERS.includes(entry.name)) tally.skip(path, entry.name)
    else if (ignored.has(resolve(path))) tally.skip(path, '.gitignore')
    else if (tally.excludes(entry.isDirectory() ? `${path}/` : path)) continue
    else if (entry.isDirectory()) yield* walkFolder(path, tally, ignored)
    else if (entry.isFile()) yield path
    else tally.skip(path, entry.isSymbolicLink() ? 'link' : 'special file')
  }
}
