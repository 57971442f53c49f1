// Fills one corpus through the import route, 5,000 mixed indicators a call, and stops at each size to time a lookup
// of 100 indicators (half of them listed) and the last TAXII page of 100, as medians after a warm-up. The import rate
// counts the time inside the calls. Memory is workerd's resident size, which includes SQLite's page cache.
// BENCH_SIZES=10000,50000 tries other sizes.
import { execFileSync } from 'node:child_process'
import { buildService } from '../cli/runtime/build.ts'
import { COLLECTION, subscribe } from '../test/corpus/feed-client.ts'
import { startStack } from '../test/support/stack.ts'
import { formatMicros } from '../workers/intel/taxii/timestamps.ts'
import { makeValue } from './corpus/make-value.ts'

const SIZES = (process.env.BENCH_SIZES ?? '100000,1000000').split(',').map(Number)
const BATCH = 5000
const PAGE = 100
const SAMPLES = 60

function readMemoryMb(): number {
  const rows = execFileSync('ps', ['-A', '-o', 'ppid=,rss=,comm='], { encoding: 'utf8' }).split('\n')
  const ours = rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([parent, , name]) => Number(parent) === process.pid && name.endsWith('workerd'))
  return ours.reduce((sum, [, kilobytes]) => sum + Number(kilobytes) / 1024, 0)
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

async function median(work: (sample: number) => Promise<unknown>): Promise<number> {
  const times: number[] = []
  for (let sample = 0; sample < SAMPLES * 1.5; sample++) times.push(await time(() => work(sample)))
  return times.slice(-SAMPLES).sort((a, b) => a - b)[SAMPLES / 2]
}

function check(what: string, actual: unknown, expected: number): void {
  if (actual !== expected) throw new Error(`${what}: ${actual}, not ${expected}`)
}

const stack = await startStack(await buildService())
const customer = await stack.createCustomer({ plan: 'intel_999' })
const siem = await subscribe(stack)

async function fill(from: number, to: number) {
  let ms = 0
  let memory = 0
  for (let at = from; at < to; at += BATCH) {
    const records = Array.from({ length: Math.min(BATCH, to - at) }, (_, n) => ({
      value: makeValue(at + n),
      malware: n % 2 ? `Family${n % 50}` : undefined,
      confidence: 80,
    }))
    const request = { kind: 'indicator', source: 'bench', records }
    ms += await time(async () =>
      check('Imported', (await stack.admin('corpus/import', request)).imported, records.length),
    )
    memory = Math.max(memory, readMemoryMb())
  }
  return { rate: ((to - from) / ms) * 1000, memory }
}

async function lookUp(size: number, sample: number) {
  const iocs = Array.from({ length: 100 }, (_, n) =>
    makeValue((((sample * 100 + n) * 7919) % size) + (n < 50 ? 0 : size)),
  )
  check('Matched', (await customer.check('bulk-ioc', { iocs })).data?.matched, 50)
}

async function findLastPage(): Promise<string> {
  const [{ added_at }] = await stack.query(
    'CORPUS',
    `SELECT added_at FROM publications ORDER BY added_at DESC LIMIT 1 OFFSET ${PAGE}`,
  )
  return `${COLLECTION}objects/?limit=${PAGE}&added_after=${formatMicros(added_at)}`
}

try {
  const results: { rate: number; memory: number; lookup: number; page: number }[] = []
  for (const [index, size] of SIZES.entries()) {
    const { rate, memory } = await fill(SIZES[index - 1] ?? 0, size)
    const lookup = await median((sample) => lookUp(size, sample))
    const lastPage = await findLastPage()
    const page = await median(async () =>
      check('On the last page', (await siem.get(lastPage)).body.objects.length, PAGE),
    )
    results.push({ rate, memory, lookup, page })
    console.log(
      `${size} indicators: import ${rate.toFixed(0)} rows/s (target: at least 10000), peak ${memory.toFixed(0)} MB`,
    )
    console.log(`  lookup ${lookup.toFixed(1)} ms, last TAXII page ${page.toFixed(1)} ms`)
  }
  const ratio = (name: 'memory' | 'lookup' | 'page') =>
    (results[results.length - 1][name] / results[0][name]).toFixed(2)
  console.log(`Largest to smallest: lookup ${ratio('lookup')}, last page ${ratio('page')} (target: at most 1.5 each)`)
  console.log(`  memory ${ratio('memory')} (target: flat)`)
} finally {
  await stack.stop()
}
