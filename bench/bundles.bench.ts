// Each Worker's unminified bundle, and how much longer workerd takes to start with it than with an empty Worker:
// the least of five starts each.
import { gzipSync } from 'node:zlib'
import { convertV4MiniflareOptions, Miniflare } from 'miniflare'
import { type BuiltWorker, buildService } from '../cli/runtime/build.ts'

async function timeStart({ options }: BuiltWorker, script: string): Promise<number> {
  const { compatibilityDate, compatibilityFlags } = options
  const times: number[] = []
  while (times.length < 5) {
    const started = performance.now()
    const modules = [{ type: 'ESModule' as const, path: 'worker.js', contents: script }]
    const miniflare = new Miniflare(
      convertV4MiniflareOptions({ cf: false, port: 0, modules, compatibilityDate, compatibilityFlags }),
    )
    await miniflare.ready
    times.push(performance.now() - started)
    await miniflare.dispose()
  }
  return Math.min(...times)
}

const kib = (bytes: number) => `${(bytes / 1024).toFixed(0)} KiB`.padStart(10)

console.log(
  `${'Worker'.padEnd(18)}${'Size'.padStart(10)}${'Gzipped'.padStart(10)}  Start-up (Cloudflare allows 1,000 ms)`,
)
for (const worker of (await buildService()).workers) {
  const extra = (await timeStart(worker, worker.script)) - (await timeStart(worker, 'export default {}'))
  const sizes = kib(Buffer.byteLength(worker.script)) + kib(gzipSync(worker.script).length)
  console.log(`${worker.name.padEnd(18)}${sizes}  ${Math.max(0, extra).toFixed(0)} ms`)
}
