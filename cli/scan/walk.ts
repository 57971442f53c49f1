import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { UsageError } from '../usage-error.ts'

export interface Visit {
  path: string
  skipped?: string
  fault?: string
}

const SKIPPED_FOLDERS = ['.git', 'node_modules']

/** The files at or under a path, in order, and what was passed over. A path that is named is never skipped. */
export async function* walk(path: string): AsyncGenerator<Visit> {
  if (path === '-') return yield { path }
  const stats = await stat(path).catch(({ code }) => {
    throw new UsageError(`${path} ${code === 'ENOENT' ? 'does not exist' : `could not be read (${code})`}.`)
  })
  if (stats.isDirectory()) yield* walkFolder(path)
  else yield { path }
}

async function* walkFolder(folder: string): AsyncGenerator<Visit> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(({ code }) => String(code))
  if (typeof entries === 'string') return yield { path: folder, fault: `could not be read (${entries})` }
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name)
    if (SKIPPED_FOLDERS.includes(entry.name)) yield { path, skipped: entry.name }
    else if (entry.isDirectory()) yield* walkFolder(path)
    else if (entry.isFile()) yield { path }
    else yield { path, skipped: entry.isSymbolicLink() ? 'link' : 'special file' }
  }
}
