import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sleep } from '../../shared/platform/time.ts'
import { UsageError } from '../usage-error.ts'

/** A process id with its start time and command, since ids are used again. */
type Identity = string

/** Keeps a second service off a state folder, where two writers would corrupt it. */
export interface StateLock {
  /** Records the processes started since, so that a later start can end any that a `kill -9` leaves behind. */
  recordChildren(): void
  release(): void
}

export async function lockState(stateDir: string): Promise<StateLock> {
  const file = join(stateDir, 'running')
  mkdirSync(stateDir, { recursive: true, mode: 0o700 })
  const [owner = '', ...children] = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []
  const isAlive = (identity: Identity) => listProcesses().some((one) => one.identity === identity)
  if (isAlive(owner)) {
    throw new UsageError(
      `Another service (process ${Number.parseInt(owner, 10)}) uses ${stateDir}. Stop it, or give --state.`,
    )
  }
  for (const orphan of children.filter(isAlive)) process.kill(Number.parseInt(orphan, 10), 'SIGKILL')
  for (let tries = 0; tries < 50 && children.some(isAlive); tries++) await sleep(100)

  const recordChildren = () => {
    const all = listProcesses()
    const ours = [
      ...all.filter(({ pid }) => pid === process.pid),
      ...all.filter(({ parent }) => parent === process.pid),
    ]
    writeFileSync(file, ours.map(({ identity }) => identity).join('\n'))
  }
  recordChildren()
  return { recordChildren, release: () => rmSync(file, { force: true }) }
}

/** Empty where there is no `ps`, which leaves the folder unguarded. */
function listProcesses(): { pid: number; parent: number; identity: Identity }[] {
  try {
    const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,lstart=,comm='], { encoding: 'utf8', stdio: 'pipe' })
    return rows.split('\n').flatMap((row) => {
      const [pid, parent, status, ...rest] = row.trim().split(/\s+/)
      return !status || status.startsWith('Z')
        ? []
        : { pid: Number(pid), parent: Number(parent), identity: `${pid} ${rest.join(' ')}` }
    })
  } catch {
    return []
  }
}
