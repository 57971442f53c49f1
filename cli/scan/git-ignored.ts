import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { askGit } from './git.ts'

const LIST = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']

/** The whole paths under a folder that git ignores. A tracked file never is one, whatever the patterns say. */
export async function listIgnored(folder: string): Promise<Set<string>> {
  const listing = await askGit(LIST, { cwd: folder }).catch(() => listOutsideRepository(folder))
  return new Set(listing.split('\0').flatMap((path) => (path ? resolve(folder, path) : [])))
}

/** Git reads `.gitignore` only for a repository, so it is lent an empty one. */
async function listOutsideRepository(folder: string): Promise<string> {
  const empty = await mkdtemp(join(tmpdir(), 'redshank-'))
  try {
    await askGit(['init', '--bare', empty])
    return await askGit(['--git-dir', empty, '--work-tree', '.', ...LIST], { cwd: folder })
  } finally {
    await rm(empty, { recursive: true })
  }
}
