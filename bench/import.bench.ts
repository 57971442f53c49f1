// Runs `redshank import` on a CSV file of mixed indicators: as a dry run, which reads and validates alone, then into
// an empty corpus. A rate counts the whole process, its start included. Memory is that process's peak resident size;
// the corpus benchmark gives the service's. BENCH_SIZES=10000,50000 tries other sizes.

import { execFile } from 'node:child_process'
import { mkdtempDisposable, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { buildService } from '../cli/runtime/build.ts'
import { startStack } from '../test/support/stack.ts'
import { makeValue } from './corpus/make-value.ts'
import { NODE_WITH_PEAK } from './peak-memory.ts'

const SIZES = (process.env.BENCH_SIZES ?? '100000,1000000').split(',').map(Number)
const COMMAND = join(import.meta.dirname, '../bin/redshank.js')

function* makeTable(size: number): Generator<string> {
  let text = 'indicator,malware,confidence,first_seen\n'
  for (let n = 0; n < size; n++) {
    text += `${makeValue(n)},${n % 2 ? `Family${n % 50}` : ''},80,2026-01-15 09:30:00\n`
    if (n % 1000 > 0) continue
    yield text
    text = ''
  }
  yield text
}

async function runImport(size: number, args: string[], ADMIN_TOKEN = '') {
  const started = performance.now()
  const [shell, ...rest] = [...NODE_WITH_PEAK, COMMAND, 'import', '--strict', ...args]
  const { stdout, stderr } = await promisify(execFile)(shell, rest, { env: { ADMIN_TOKEN } })
  if (!stdout.includes(` ${size.toLocaleString('en')} indicator records`)) throw new Error(stdout)
  return { rate: (size / (performance.now() - started)) * 1000, memory: Number(stderr) / 1024 }
}

const build = await buildService()
await using folder = await mkdtempDisposable(join(tmpdir(), 'redshank-bench-'))
const file = join(folder.path, 'indicators.csv')
const peaks: number[] = []
for (const size of SIZES) {
  await writeFile(file, makeTable(size))
  const dry = await runImport(size, [file, '--dry-run'])
  const stack = await startStack(build)
  try {
    const { rate, memory } = await runImport(size, [file, '--url', stack.url], stack.getSettings().ADMIN_TOKEN)
    const stored = (await stack.admin('status')).corpus.indicators
    // A few of a million made-up values may collide.
    if (stored < size * 0.999) throw new Error(`The corpus holds ${stored} indicators, not ${size}`)
    peaks.push(memory)
    console.log(`${size} rows: ${rate.toFixed(0)} rows/s (target: at least 10000), peak ${memory.toFixed(0)} MB`)
    console.log(`  dry run ${dry.rate.toFixed(0)} rows/s, peak ${dry.memory.toFixed(0)} MB`)
  } finally {
    await stack.stop()
  }
}
console.log(`Largest to smallest: memory ${(peaks[peaks.length - 1] / peaks[0]).toFixed(2)} (target: flat)`)
