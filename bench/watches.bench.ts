// A watch of 5,000 addresses and one of 50,000, each on a service of its own: from the first request to the end of the
// first run of `breach`, with one address in ten breached. The provider answers at once and has no budget.
//
// Memory is by how much workerd's peak grew. Every isolate's heap is capped at half of the 128 MB that Cloudflare
// allows, and workerd dies if one needs more. Rows are counted over a second run of the smaller watch.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { buildService } from '../cli/runtime/build.ts'
import { chunk } from '../shared/platform/chunk.ts'
import { sleep } from '../shared/platform/time.ts'
import { countWrites } from '../test/feeds/support.ts'
import { replaceWorker } from '../test/support/replace-worker.ts'
import { startStack } from '../test/support/stack.ts'
import { makeStaff, serveBreaches } from '../test/watches/support.ts'

const LARGE = Number(process.env.BENCH_SIZE ?? 50_000)
const SMALL = LARGE / 10

process.env.MINIFLARE_WORKERD_V8_FLAGS = '--max-old-space-size=64'
const build = await replaceWorker(await buildService(), 'redshank-watches', 'bench/watches/counting-worker.ts')

function readPeakKib(): number {
  const pid = execFileSync('pgrep', ['-n', '-P', String(process.pid), 'workerd'], { encoding: 'utf8' }).trim()
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
}

async function measure(size: number): Promise<{ ms: number; kib: number }> {
  const stack = await startStack(build)
  try {
    const customer = await stack.createCustomer({ credits_usd: 100_000 })
    const staff = makeStaff(size)
    serveBreaches(
      stack,
      Object.fromEntries(staff.filter((_, n) => n % 10 === 0).map((email) => [email, ['Shop', 'Forum']])),
    )
    const post = async (route: string, body: object) => {
      const answer = await customer.post(`/v1/watches/${route}`, body)
      if (answer.status !== 200) throw new Error(answer.body.error)
      return answer.data
    }
    const finish = async (watch_id: string) => {
      let watch = await post('get', { watch_id })
      for (; watch.state === 'running'; watch = await post('get', { watch_id })) await sleep(1000)
      const { flagged, clean } = watch.progress
      if (flagged !== size / 10 || flagged + clean !== size) throw new Error(`It ended as ${JSON.stringify(watch)}`)
    }

    const [peak, started] = [readPeakKib(), performance.now()]
    const [subjects, ...more] = chunk(staff, 5000)
    const { watch_id } = await post('create', { checks: ['breach'], subjects })
    for (const add of more) await post('update', { watch_id, add })
    await finish(watch_id)
    const [ms, kib] = [(performance.now() - started) / size, (readPeakKib() - peak) / size]
    const charges = await stack.query('ACCOUNTS', `SELECT count(*) AS count FROM ledger WHERE kind = 'charge'`)
    console.log(`${size} subjects: ${ms.toFixed(2)} ms and ${kib.toFixed(1)} KiB each, ${charges[0].count} charges`)

    if (size === SMALL) {
      const objects = await stack.getMiniflare().getDurableObjectNamespace('WATCHES', 'redshank-jobs')
      const object = objects.get(objects.idFromName(customer.id)) as unknown as { countRowsWritten(): Promise<number> }
      const before = await object.countRowsWritten()
      const inAccounts = (_: unknown, sql: string) => stack.query('ACCOUNTS', sql)
      const billing = await countWrites(inAccounts, () => post('run', { watch_id }).then(() => finish(watch_id)))
      const own = (await object.countRowsWritten()) - before
      console.log(
        `A re-check that finds nothing new writes ${(own / size).toFixed(1)} rows in the watch's object, indexes included.`,
      )
      console.log(`Its charge changes ${(billing / size).toFixed(1)} rows in D1, indexes not included.`)
    }
    return { ms, kib }
  } finally {
    await stack.stop()
  }
}

const [small, large] = [await measure(SMALL), await measure(LARGE)]
console.log(
  `Ratios: time ${(large.ms / small.ms).toFixed(2)}, memory ${(large.kib / small.kib).toFixed(2)} (target: at most 1.5)`,
)
