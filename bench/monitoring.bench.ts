// From the start of an import to the arrival of its alert at the receiver, on the whole service in local workerd.
//
// Latency: an import of one matching indicator, repeated.
// Cost: an import of 5,000 domains and addresses whose last one matches, so that the alert marks the end of matching.
// It is timed with one asset registered, then with ASSETS more (100,000 by default) that match nothing.
import { buildService } from '../cli/runtime/build.ts'
import { MOST_ASSETS } from '../shared/monitoring/registry.ts'
import { chunk } from '../shared/platform/chunk.ts'
import { startStack } from '../test/support/stack.ts'

const ASSETS = Number(process.env.ASSETS ?? 100_000)
const RECEIVER = 'hooks.example/bench'

const stack = await startStack(await buildService())
let alerted = () => {}
stack.simulator.serve(RECEIVER, () => {
  alerted()
  return new Response(null, { status: 204 })
})

async function register(assets: string[]): Promise<void> {
  const customer = await stack.createCustomer()
  await customer.post('/v1/webhook/configure', { webhook_url: `https://${RECEIVER}` })
  for (const some of chunk(assets, 50)) {
    const { status, body } = await customer.check('asset-intel', { action: 'register', assets: some })
    if (status !== 200) throw new Error(body.error)
  }
}

let serial = 0
const toAddress = (block: string, n: number) =>
  `2001:db8:${block}:${(n >> 16).toString(16)}:${(n & 0xffff).toString(16)}::`

/** The milliseconds of each run, in rising order. */
async function timeImports(size: number, runs: number): Promise<number[]> {
  const times: number[] = []
  for (let run = 0; run < runs; run++) {
    const misses = Array.from({ length: size - 1 }, () =>
      ++serial % 2 ? `n${serial}.example` : toAddress('1', serial),
    )
    const records = [...misses, `n${++serial}.watched.example`].map((value) => ({ value }))
    const alert = new Promise<void>((resolve) => {
      alerted = resolve
    })
    const started = performance.now()
    await Promise.all([stack.admin('corpus/import', { kind: 'indicator', source: 'bench', records }), alert])
    times.push(Math.round(performance.now() - started))
  }
  return times.sort((a, b) => a - b)
}

try {
  await register(['watched.example'])
  const single = await timeImports(1, 21)
  console.log(`Import to alert: median ${single[10]} ms, slowest ${single.at(-1)} ms (target: under 5,000 ms)`)

  const [, , few = 0] = await timeImports(5000, 5)
  const assets = Array.from({ length: ASSETS }, (_, n) => (n % 2 ? `a${n}.example` : `${toAddress('2', n)}/80`))
  for (const some of chunk(assets, MOST_ASSETS)) await register(some)
  const [, , many = 0] = await timeImports(5000, 5)
  console.log(`5,000 indicators to alert, median of 5: ${few} ms with 1 asset, ${many} ms with ${ASSETS + 1}`)
  console.log(`Ratio: ${(many / few).toFixed(2)} (target: near 1, since cost follows the indicators)`)
} finally {
  await stack.stop()
}
