// From a Certificate Transparency log's tiles to stored findings, on the whole service in local workerd.
//
// Throughput: a backlog of 102,400 entries against 1,000 brands of 20 accounts. Seven tiles in eight are a real one,
// and the eighth holds confirmed phishing hosts of ten of the brands. The providers answer at once.
// Latency: from logging one certificate and starting the sync to the arrival of its alert, with a valid signature.
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { Webhook } from 'standardwebhooks'
import { buildService } from '../cli/runtime/build.ts'
import { TILE_WIDTH } from '../shared/engines/ct/tiles.ts'
import { chunk } from '../shared/platform/chunk.ts'
import { writeDataTile, writeNamesTile } from '../simulator/ct-tiles.ts'
import { ctLogs, LOG_HOST, SimulatedLog } from '../simulator/providers/name-streams.ts'
import { syncFeeds } from '../simulator/seed.ts'
import { watchBrands } from '../test/brands/support.ts'
import { getSharedPath, hasSharedData, readShared } from '../test/support/shared-data.ts'
import { startStack } from '../test/support/stack.ts'
import { parseReported } from './lookalikes/reported.ts'

if (!hasSharedData) {
  console.log('Skipped: the real tiles and phishing hosts are not beside this checkout.')
  process.exit(0)
}

const TILES = 400
const RECEIVER = 'hooks.example/bench'
/** A busy log takes 25 million entries a day. Cloudflare's list price is $0.02 for a million ms of CPU. */
const ENTRIES_A_MONTH = 30 * 25e6
const USD_PER_MS = 0.02 / 1e6

const confirmed = parseReported(readShared('phishing-hosts.tsv'))
const popular = readShared('popular-domains.txt').trim().split('\n')
const brands = [
  ...confirmed.map(({ label, suffix }) => `${label}.${suffix}`),
  ...popular.filter((_, at) => at % 100 === 0),
]
const hosts = confirmed.flatMap(({ domains }) => domains)
const kinds = [
  { kind: 'names', real: 'names-000.jsonl', write: writeNamesTile },
  { kind: 'data', real: 'data-000.bin', write: writeDataTile },
]

const stack = await startStack(await buildService(), { settings: { CT_LOGS: `https://${LOG_HOST}/bench/` } })
const log = Object.assign(new SimulatedLog(), { size: 0 })
stack.simulator.state(ctLogs).set('bench', log)

async function sync(): Promise<void> {
  const [feed] = await syncFeeds(stack.admin, { feed: 'ct' })
  if (feed?.state !== 'ok' || feed.reason) throw new Error(`The sync went wrong: ${feed?.reason}`)
}

try {
  const watches = []
  for (const some of chunk(brands.slice(0, 1000), 50))
    watches.push(await watchBrands(await stack.createCustomer(), some))
  await sync()

  let stored = 0
  for (const [round, { kind, real, write }] of kinds.entries()) {
    // Each round has hosts of its own, so that its hits are new.
    const own = hosts.filter((_, at) => at % 2 === round).map((host) => ({ names: [host], at: Date.now() }))
    const planted = chunk(own, TILE_WIDTH).map((entries) => gzipSync(write(entries)))
    const ordinary = gzipSync(readFileSync(getSharedPath(`formats/ct/${real}`)))
    stack.simulator.serve(`${LOG_HOST}/bench/tile/`, ({ url }) => {
      const place = Number(url.slice(-3)) % TILES
      const tile = place % 8 === 0 ? planted[place / 8] : ordinary
      const headers = { 'content-encoding': 'gzip' }
      return url.includes(`/${kind}/`) ? new Response(tile, { headers }) : new Response(null, { status: 404 })
    })
    log.size += TILES * TILE_WIDTH
    const started = performance.now()
    await sync()
    const msPerEntry = (performance.now() - started) / (TILES * TILE_WIDTH)

    const before = stored
    stored = (await Promise.all(watches.map((watch) => watch.findings()))).flat().length
    console.log(
      `${kind} tiles: ${Math.round(1000 / msPerEntry)} entries a second (target: 3,000), with ${stored - before} new findings.`,
      `If all that time is CPU, a busy log costs $${(ENTRIES_A_MONTH * msPerEntry * USD_PER_MS).toFixed(2)} a month.`,
    )
  }

  stack.simulator.reset()
  const customer = await stack.createCustomer()
  await watchBrands(customer, ['example.com'])
  const { data } = await customer.post('/v1/webhook/configure', { webhook_url: `https://${RECEIVER}` })
  const times: number[] = []
  for (let run = 0; run < 11; run++) {
    const host = `example-login.run-${run}.com`
    const alert = Promise.withResolvers<number>()
    stack.simulator.serve(RECEIVER, async (request) => {
      const body = await request.text()
      new Webhook(data.signing_secret).verify(body, Object.fromEntries(request.headers))
      if (body.includes(host)) alert.resolve(performance.now())
      return new Response(null, { status: 204 })
    })
    const started = performance.now()
    log.add([host])
    await sync()
    times.push(Math.round((await alert.promise) - started))
  }
  console.log(
    `Log entry to signed alert: median ${times.sort((a, b) => a - b)[5]} ms, after up to 60 s until the next sync.`,
  )
} finally {
  await stack.stop()
}
