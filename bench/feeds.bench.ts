// Syncs a list of 250,000 domains as PhishDestroy publishes it, behind warning lists as large as the real ones: into an
// empty corpus, unchanged, and with a hundredth replaced. Every isolate's heap is capped, by default at half of the
// 128 MB that Cloudflare allows, and workerd dies if one needs more. BENCH_SIZE and BENCH_HEAP_MB try other values.
import { buildService } from '../cli/runtime/build.ts'
import { sha256Hex } from '../shared/platform/vault.ts'
import { getWarningListFile, PHISHDESTROY_FILE } from '../simulator/providers/community-lists.ts'
import { BOOKKEEPING, countWrites, driveFeeds } from '../test/feeds/support.ts'
import { startStack } from '../test/support/stack.ts'

const SIZE = Number(process.env.BENCH_SIZE ?? 250_000)
const HEAP_MB = Number(process.env.BENCH_HEAP_MB ?? 64)
const PROTECTED_HOSTS = 57_000

process.env.MINIFLARE_WORKERD_V8_FLAGS = `--max-old-space-size=${HEAP_MB}`
const stack = await startStack(await buildService())
const { sync, serve, match } = driveFeeds(stack)

const makeDomain = (n: number) => `${sha256Hex(String(n)).slice(0, 14)}.example`
const makeDomains = (from: number, length: number) => Array.from({ length }, (_, n) => makeDomain(from + n))

async function measure(name: string, from: number): Promise<number> {
  serve(PHISHDESTROY_FILE, JSON.stringify(makeDomains(from, SIZE), null, 2))
  const started = performance.now()
  const writes = await countWrites(stack.query, async () => {
    const { records, reason } = await sync('phishdestroy', true)
    if (records !== SIZE || reason) throw new Error(`${records} records were loaded: ${reason}`)
  })
  const seconds = (performance.now() - started) / 1000
  const edges = String(await match(...[from - 1, from, from + SIZE - 1].map(makeDomain)))
  if (edges !== 'false,true,true') throw new Error(`The edges of the list match as ${edges}.`)
  console.log(`${name}: ${seconds.toFixed(1)} s, ${writes - BOOKKEEPING} rows changed`)
  return seconds
}

try {
  serve(getWarningListFile('dynamic-dns'), JSON.stringify({ list: makeDomains(2 * SIZE, PROTECTED_HOSTS) }))
  const { reason } = await sync('warninglists')
  if (reason) throw new Error(reason)
  console.log(`${SIZE} domains in a heap of ${HEAP_MB} MB. A long sync also renews its lease, a row every 7.5 s.`)
  const first = await measure('First load', 0)
  const unchanged = await measure('Unchanged', 0)
  await measure('A hundredth replaced', Math.ceil(SIZE / 100))
  console.log(`Unchanged to first load: ${(unchanged / first).toFixed(2)}`)
} finally {
  await stack.stop()
}
