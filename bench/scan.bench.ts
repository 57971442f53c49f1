// `redshank scan` as a command: history beside `git log -p` alone, and one staged file beside `node -e 0`.
//
// The repository is made of source from node_modules. Each of its 10,000 commits rewrites 20 lines in each of three
// files, and every twentieth adds a secret, all of which the scan must find. BENCH_REPOSITORY names a real one to time
// as well. Each time is the median of runs that take turns, and memory is the peak of the scanning process.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, globSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fakeSecret } from '../simulator/fake-secrets.ts'
import { NODE_WITH_PEAK } from './peak-memory.ts'

const ROOT = join(import.meta.dirname, '..')
const COMMAND = join(ROOT, 'bin/redshank.js')
const COMMITS = 10_000
const SECRET_EVERY = 20

const folder = mkdtempSync(join(tmpdir(), 'redshank-bench-'))
process.on('exit', () => rmSync(folder, { recursive: true }))

function run([program = '', ...args]: string[], options = {}): { stdout: string; stderr: string } {
  const ending = spawnSync(program, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28, ...options })
  assert(
    ending.status === 0 || (program !== 'git' && ending.status === 1 && !/redshank:/.test(ending.stderr)),
    ending.stderr,
  )
  return ending
}

function makeHistory(): void {
  const source = globSync('node_modules/{hono/dist,zod/src,viem/actions}/**/*.{js,ts}', { cwd: ROOT })
    .sort()
    .flatMap((path) => readFileSync(join(ROOT, path), 'utf8').split('\n'))
  let taken = 0
  const take = (count: number) => Array.from({ length: count }, () => source[taken++ % source.length] ?? '')
  const files = Array.from({ length: 200 }, () => take(200))
  const toData = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`
  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const changes = [0, 1, 2].map((part) => {
      const index = (n * 7 + part * 67) % files.length
      const lines = take(20)
      if (part === 0 && n % SECRET_EVERY === 0) lines[0] = `token = '${fakeSecret('github_pat', String(n))}'`
      files[index]?.splice((n * 31) % 180, 20, ...lines)
      return `M 644 inline src/${index}.ts\n${toData(files[index]?.join('\n') ?? '')}`
    })
    const committer = `committer Redshank <ci@redshank.example> ${1_700_000_000 + n} +0000`
    return `commit refs/heads/main\n${committer}\n${toData(`Change ${n}`)}${changes.join('')}`
  })
  run(['git', 'init', '--initial-branch', 'main'])
  run(['git', 'fast-import'], { input: commits.join('') })
  // As in a clone, each version is stored as a change to another.
  run(['git', 'repack', '-adf'])
  run(['git', 'reset', '--hard'])
}

/** The median milliseconds of each command. What it prints is dropped. */
function time(commands: string[][], rounds: number, cwd = folder): number[] {
  const times = commands.map((): number[] => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [index, command] of commands.entries()) {
      const start = performance.now()
      run(command, { cwd, stdio: ['ignore', 'ignore', 'pipe'] })
      // The first round fills the caches.
      if (round > 0) times[index]?.push(performance.now() - start)
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[rounds >> 1] ?? 0)
}

function compareHistory(name: string, cwd: string): void {
  const commands = [
    ['git', 'log', '-p', '--all'],
    [process.execPath, COMMAND, 'scan', '--history'],
  ]
  const [git = 0, scan = 0] = time(commands, 5, cwd)
  console.log(`${name}: ${scan.toFixed(0)} ms; git log -p, ${git.toFixed(0)} ms`)
  console.log(`  Ratio: ${(scan / git).toFixed(2)} (aim: 1.5)`)
}

function measurePeak(commits: number): number {
  const range = `main~${COMMITS - commits}`
  const { stdout, stderr } = run([...NODE_WITH_PEAK, COMMAND, 'scan', '--history', range, '--json'])
  const { findings, commits_scanned } = JSON.parse(stdout)
  const planted = new Set(findings.flatMap(({ type, fingerprint }) => (type === 'github_pat' ? fingerprint : [])))
  assert.deepEqual([commits_scanned, planted.size], [commits, commits / SECRET_EVERY])
  return Number(stderr) / 1024
}

/** Under node_modules, Node does not strip types itself. */
function install(): string {
  const installed = join(folder, 'node_modules/redshank')
  for (const part of ['bin', 'cli', 'client', 'shared', 'simulator', 'package.json'])
    cpSync(join(ROOT, part), join(installed, part), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'))
  return join(installed, 'bin/redshank.js')
}

makeHistory()
compareHistory('History of 10,000 commits', folder)
if (process.env.BENCH_REPOSITORY) compareHistory('History of BENCH_REPOSITORY', process.env.BENCH_REPOSITORY)

const [few, many] = [measurePeak(COMMITS / 10), measurePeak(COMMITS)]
console.log(`Peak memory: ${few.toFixed(0)} MB for 1,000 commits, ${many.toFixed(0)} MB for 10,000`)
console.log(`  Ratio: ${(many / few).toFixed(2)} (target: about 1)`)

writeFileSync(join(folder, 'new.ts'), readFileSync(join(folder, 'src/1.ts')))
run(['git', 'add', 'new.ts'])
const staged = [COMMAND, install()].map((command) => [process.execPath, command, 'scan', '--staged'])
const [node = 0, ...scans] = time([[process.execPath, '-e', '0'], ...staged], 21)
for (const [index, scan] of scans.entries()) {
  const from = index === 0 ? 'a checkout' : 'an installed package'
  console.log(`One staged file, from ${from}: ${scan.toFixed(0)} ms; node -e 0, ${node.toFixed(0)} ms`)
  console.log(`  Ratio: ${(scan / node).toFixed(1)} (aim: 4)`)
}
