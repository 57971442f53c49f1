import { execFileSync } from 'node:child_process'

/** With these, git has an author and reads none of the machine's configuration. */
export const GIT_VARIABLES: Record<string, string | undefined> = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Redshank',
  GIT_AUTHOR_EMAIL: 'ci@redshank.example',
  GIT_COMMITTER_NAME: 'Redshank',
  GIT_COMMITTER_EMAIL: 'ci@redshank.example',
}

/** What git prints in a folder. */
export function runGit(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, { cwd, env: GIT_VARIABLES, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 })
}
