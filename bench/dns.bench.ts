// Names resolved a second by the domain check, through the gateway, against resolvers on loopback that answer after
// 50 ms: first pipelined over TCP, then over HTTPS with DNS_TCP off. The clock runs for the whole request, generation
// and billing included, on brands with no lookalike to enrich. `node bench/dns.bench.ts ROUNDS` sets the TCP rounds.
import { buildService } from '../cli/runtime/build.ts'
import { dnsOverHttps } from '../simulator/providers/dns.ts'
import { startTcpResolver } from '../simulator/tcp-resolver.ts'
import { startStack } from '../test/support/stack.ts'

const LATENCY_MS = 50
const TARGET = 1500
const rounds = Number(process.argv[2] ?? 5)

const resolver = await startTcpResolver()
resolver.behaviour.getLatencyMs = () => LATENCY_MS
const stack = await startStack(await buildService(), { settings: { DNS_TCP: resolver.address } })
stack.simulator.state(dnsOverHttps).latencyMs = LATENCY_MS

async function measureRate(): Promise<number> {
  const customer = await stack.createCustomer()
  const start = performance.now()
  const { data, body } = await customer.check('domain', { domain: 'sandpiper.com' }, { 'cache-control': 'no-cache' })
  const seconds = (performance.now() - start) / 1000
  if (data?.degraded !== false) throw new Error(`The sweep was not complete: ${JSON.stringify(body)}`)
  return data.candidates_checked / seconds
}

try {
  const rates: number[] = []
  while (rates.length < rounds) rates.push(await measureRate())
  if (stack.simulator.seen('dns').length > 0) throw new Error('The TCP sweep fell back to HTTPS.')
  const tcp = rates.sort((a, b) => a - b)[Math.floor(rounds / 2)] ?? 0
  await stack.restart({ DNS_TCP: 'off' })
  const https = await measureRate()

  console.log(`Pipelined over TCP  ${tcp.toFixed(0)} names/s, median of ${rounds} (target ${TARGET})`)
  console.log(`Over HTTPS          ${https.toFixed(0)} names/s`)
  console.log(`Ratio               ${(tcp / https).toFixed(1)}×`)
} finally {
  await stack.stop()
  await resolver.stop()
}
