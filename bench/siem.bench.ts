// Imports mixed indicators under one source, and then pulls them as each kind of consumer does: the domains as a list,
// that list again with its ETag, every page of MISP's events, and every page of its attributes. Each pull must be whole.
// Every isolate's heap is capped at half of Cloudflare's 128 MB. BENCH_SIZE=50000 tries another size.
import { strictEqual } from 'node:assert'
import { buildService } from '../cli/runtime/build.ts'
import { subscribe } from '../test/corpus/feed-client.ts'
import { startStack } from '../test/support/stack.ts'
import { makeValue } from './corpus/make-value.ts'

const SIZE = Number(process.env.BENCH_SIZE ?? 1_000_000)
const BATCH = 5000

process.env.MINIFLARE_WORKERD_V8_FLAGS = '--max-old-space-size=64'
const stack = await startStack(await buildService())
const siem = await subscribe(stack)

async function measureList(file: string, lines: number) {
  const started = performance.now()
  const { body, headers } = await siem.getList(file)
  const whole = performance.now() - started
  strictEqual(body.split('\n').length - 1, lines)
  const polled = performance.now()
  for (let n = 0; n < 20; n++) {
    strictEqual((await siem.getList(file, { 'if-none-match': headers.get('etag') })).status, 304)
  }
  const unchanged = (performance.now() - polled) / 20
  console.log(`${file}: ${lines} lines in ${whole.toFixed(0)} ms, ${(whole / unchanged).toFixed(0)} times a 304`)
}

async function measurePages(name: string, readPage: (page: number) => Promise<{ uuid: string }[]>) {
  const seen = new Set<string>()
  const times: number[] = []
  for (let page = 1; ; page++) {
    const started = performance.now()
    const attributes = await readPage(page)
    if (attributes.length === 0) break
    times.push(performance.now() - started)
    for (const { uuid } of attributes) seen.add(uuid)
  }
  strictEqual(seen.size, SIZE)
  const sum = (some: number[]) => some.reduce((total, ms) => total + ms, 0)
  const tenth = Math.ceil(times.length / 10)
  const ratio = sum(times.slice(-tenth)) / sum(times.slice(0, tenth))
  const seconds = (sum(times) / 1000).toFixed(0)
  console.log(`${name}: ${times.length} pages in ${seconds} s, the last tenth ${ratio.toFixed(2)} times the first`)
}

try {
  for (let at = 0; at < SIZE; at += BATCH) {
    const records = Array.from({ length: BATCH }, (_, n) => ({ value: makeValue(at + n) }))
    await stack.admin('corpus/import', { kind: 'indicator', source: 'bench', records })
  }
  await measureList('domains.txt', SIZE / 4)
  await measureList('domains.rpz', SIZE / 2 + 3)
  await measurePages('Events, 100 a page', async (page) => {
    const { body } = await siem.searchEvents({ publish_timestamp: '14d', limit: 100, page })
    return body.response.flatMap(({ Event }) => Event.Attribute)
  })
  await measurePages('Attributes, 1,000 a page', async (page) => {
    return (await siem.search({ last: '14d', limit: 1000, page })).body.response.Attribute
  })
} finally {
  await stack.stop()
}
