// What one customer's load costs the others, on the whole service in local workerd.
//
// FLOOD matches (50,000 by default) are raised for one account. Its own next finding, and another account's, are timed
// to their arrival. Then a MISP search with as many patterns as it may hold runs over those indicators, beside a check.
import { EventEmitter, once } from 'node:events'
import { buildService } from '../cli/runtime/build.ts'
import { chunk } from '../shared/platform/chunk.ts'
import { sleep } from '../shared/platform/time.ts'
import { type Customer, startStack } from '../test/support/stack.ts'

const FLOOD = Number(process.env.FLOOD ?? 50_000)
const stack = await startStack(await buildService())
const matches = new Set<string>()
const findings = new EventEmitter()
stack.simulator.serve('hooks.example/', async (request) => {
  const { type, payload } = JSON.parse(await request.text())
  if (type === 'finding') findings.emit('arrived')
  else matches.add(payload.id)
  return new Response(null, { status: 204 })
})

async function time(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return Math.round(performance.now() - started)
}

const check = (customer: Customer) => customer.check('bulk-ioc', { iocs: ['host-0.flood.example'] })
const timeFinding = (customer: Customer) => time(() => Promise.all([once(findings, 'arrived'), check(customer)]))

try {
  const [flooded, other] = [
    await stack.createCustomer({ plan: 'intel_999' }),
    await stack.createCustomer({ plan: 'intel_999' }),
  ]
  const records = Array.from({ length: FLOOD }, (_, n) => ({ value: `host-${n}.flood.example` }))
  await stack.admin('corpus/import', { kind: 'indicator', source: 'bench', records: [{ value: 'other.example' }] })
  await flooded.check('asset-intel', { action: 'register', assets: ['flood.example'] })
  for (const one of [flooded, other]) await one.post('/v1/webhook/configure', { webhook_url: 'https://hooks.example/' })
  for (const some of chunk(records, 5000))
    await stack.admin('corpus/import', { kind: 'indicator', source: 'bench', records: some })

  const waits = { own: [] as number[], other: [] as number[] }
  const draining = await time(async () => {
    while (matches.size < FLOOD) {
      waits.own.push(await timeFinding(flooded))
      waits.other.push(await timeFinding(other))
      await sleep(1000)
    }
  })
  console.log(
    `All ${FLOOD} matches arrived within ${draining} ms. The slowest of ${waits.own.length} findings meanwhile:`,
  )
  for (const [whose, times] of Object.entries(waits)) {
    const slowest = Math.max(...times)
    console.log(`  ${whose} account: ${slowest} ms, ${(slowest / draining).toFixed(3)} of that time`)
  }

  const bystander = await stack.createCustomer({ plan: 'intel_999' })
  const search = (count: number) =>
    flooded.post('/v1/intel/misp/attributes/restSearch', {
      value: Array.from({ length: count }, (_, n) => `%brand${n}%`),
    })
  console.log(`A search with 1,000 patterns is refused in ${await time(() => search(1000))} ms`)
  let isSearching = true
  const searching = time(() => search(20)).finally(() => {
    isSearching = false
  })
  const checks: number[] = []
  while (isSearching) checks.push(await time(() => check(bystander)))
  console.log(
    `One with 20 takes ${await searching} ms, and the slowest of ${checks.length} checks beside it ${Math.max(...checks)} ms`,
  )
} finally {
  await stack.stop()
}
