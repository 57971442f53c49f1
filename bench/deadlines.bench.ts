// How far past X-RS-Deadline-Ms the reply comes, as its client sees it, when the provider takes two seconds.
// Each call is of another account, so that none meets the bound on free work.
import pLimit from 'p-limit'
import { buildService } from '../cli/runtime/build.ts'
import { sleep } from '../shared/platform/time.ts'
import { type Customer, startStack } from '../test/support/stack.ts'

const CALLS = 400
const AT_ONCE = 8
const DEADLINE_MS = 300
const PROVIDER_MS = 2000
const PROVIDER = 'cavalier.hudsonrock.com/'

const stack = await startStack(await buildService())
stack.simulator.serve(PROVIDER, () => sleep(PROVIDER_MS).then(() => Response.json({ stealers: [] })))

async function callAll(customers: Customer[]) {
  return pLimit(AT_ONCE).map(customers, async (customer) => {
    const started = performance.now()
    const headers = { 'x-rs-deadline-ms': String(DEADLINE_MS) }
    const { status } = await customer.check('infostealer', { email: 'sam@example.org' }, headers)
    return { status, overshoot: performance.now() - started - DEADLINE_MS }
  })
}

try {
  const customers = await pLimit(AT_ONCE).map(Array(CALLS).fill(0), () => stack.createCustomer())
  const late = await callAll(customers)
  const [{ charges }] = await stack.query('ACCOUNTS', `SELECT count(*) AS charges FROM ledger WHERE kind = 'charge'`)
  if (charges > 0 || late.some(({ status }) => status !== 502)) throw new Error('A late call was answered or charged.')
  const overshoots = late.map(({ overshoot }) => overshoot).sort((a, b) => a - b)
  const at = (share: number) => overshoots[Math.ceil(share * CALLS) - 1].toFixed(0)
  console.log(
    `Past a deadline of ${DEADLINE_MS} ms: p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, at most ${at(1)} ms (promised: 150)`,
  )

  await sleep(PROVIDER_MS)
  const answered = (await callAll(customers)).filter(({ status }) => status === 200).length
  console.log(
    `${answered} of ${CALLS} later calls got their verdict in time, for ${stack.simulator.seen(PROVIDER).length} lookups in all`,
  )
} finally {
  await stack.stop()
}
