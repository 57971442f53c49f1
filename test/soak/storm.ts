import { execFileSync } from 'node:child_process'
import { TILL_NAMES } from '../../shared/billing/till.ts'
import { SECOND, sleep } from '../../shared/platform/time.ts'
import { FAULTS } from '../../simulator/faults.ts'
import { stripe } from '../../simulator/providers/stripe.ts'
import { openFacilitator, pay } from './payments.ts'
import { freeload, watchProviders } from './provider-use.ts'
import { createRandom, type Random } from './random.ts'
import { buy, grant, listIndicator } from './traffic.ts'
import { runWatchAgain, WATCHED_LOOKUP } from './watches.ts'
import { endLeases, type World } from './world.ts'

const CLIENTS = 16
const STORAGE_FAULT_RATE = 0.025
/** Of each of the eight faults. */
const PROVIDER_FAULT_RATE = 0.025
const PROVIDERS = ['hibp', 'hudsonrock', 'twilio', 'goplus', 'stripe']
/** How long a storm may run over, on a slow machine, to meet what it has not met. */
const OVERTIME = 240 * SECOND

/** A run in which one of these never happened has not shown what it claims. */
export const EXPECTED = [
  ...['d1', 'kv', 'queue', 'till', 'webhook object'].flatMap((kind) => [
    `${kind} failed before its effect`,
    `${kind} failed after its effect`,
  ]),
  ...FAULTS.map((fault) => `provider fault ${fault}`),
  ...[200, 400, 402, 403, 500, 502, 503].map((status) => `status ${status}`),
  ...['plan', 'free', 'credits', 'card', 'owed', 'x402', 'none'].map((cover) => `cover ${cover}`),
  ...['reversal', 'void', 'repayment'].map((kind) => `ledger ${kind}`),
  'queue message sent twice',
  'annulment left to the queue',
  'till reset at work',
  'object evicted',
  'receiver refused',
  "Stripe's reply lost",
  'client hung up',
  'kill -9',
  'request cut off',
  'answer replayed',
  'answered over MCP',
  'paid over x402',
  "facilitator's reply lost",
  "key's limit reached",
  'free work refused',
  'watch ran again',
  'watch object reset at work',
  'watch object reset after a charge',
  'grant',
  'import',
]

/** How often each thing must have happened. */
export type Quota = Record<string, number>

export function listMissing({ happened }: World, quota: Quota): string[] {
  return Object.keys(quota).filter((what) => (happened.get(what) ?? 0) < (quota[what] ?? 0))
}

/** Runs traffic and faults for so long, and until the quota is met. It leaves the weather calm. */
export async function runStorm(world: World, seconds: number, quota: Quota): Promise<void> {
  const { stack, weather, tenants } = world
  const { seed } = weather
  const endsAt = Date.now() + seconds * SECOND
  let hasFailed = false
  const isOn = () =>
    !hasFailed && (Date.now() < endsAt || (Date.now() < endsAt + OVERTIME && listMissing(world, quota).length > 0))

  async function repeat(name: string, pauseMs: number, step: (world: World, random: Random) => unknown) {
    const random = createRandom(`${seed} ${name}`)
    try {
      while (isOn()) {
        await sleep(random.below(2 * pauseMs))
        await step(world, random)
      }
    } catch (error) {
      hasFailed = true
      throw error
    }
  }

  // Miniflare's own handles do not survive a restart, so whatever uses them takes turns with the kills.
  const killEveryMs = Math.min(Math.max(seconds / 2.5, 7), 20) * SECOND
  let killAt = Date.now() + killEveryMs
  async function meddle(_: World, random: Random) {
    if (Date.now() >= killAt) {
      await kill(world)
      killAt = Date.now() + killEveryMs
    }
    if (random.chance(0.3)) await stack.runScheduled()
    if (random.chance(0.2)) await endLeases(world)
    await noteLedger(world)
    const [className, name] = random.chance(0.6)
      ? ['TillObject', random.pick(TILL_NAMES)]
      : ['WebhookObject', random.pick(tenants).id]
    // An object that is not running cannot be evicted, and a busy one is waited for.
    const evicting = stack.evict(className, name).then(
      () => world.note('object evicted'),
      () => {},
    )
    await Promise.race([evicting, sleep(500)])
  }

  await openFacilitator(world, createRandom(`${seed} facilitator`))
  breakNetwork(world)
  watchProviders(world)
  weather.faultRate = STORAGE_FAULT_RATE
  const outcomes = await Promise.allSettled([
    ...Array.from({ length: CLIENTS }, (_, index) => repeat(`client ${index}`, 10, buy)),
    ...[0, 1].map((index) => repeat(`payer ${index}`, 50, pay)),
    repeat('freeloader', 50, freeload),
    repeat('watch', 100, runWatchAgain),
    repeat('grants', 400, grant),
    repeat('imports', 400, listIndicator),
    repeat('logs', 100, world.readLogs),
    repeat('platform', 400, meddle),
  ])
  weather.faultRate = 0
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
}

function breakNetwork({ stack, weather, tenants, note }: World): void {
  const random = createRandom(`${weather.seed} network`)
  const sometimes = (what: string, share: number) => ({
    when() {
      const strikes = weather.faultRate > 0 && random.chance(share)
      if (strikes) note(what)
      return strikes
    },
  })
  for (const source of PROVIDERS) {
    for (const fault of FAULTS)
      stack.simulator.fail(source, fault, sometimes(`provider fault ${fault}`, PROVIDER_FAULT_RATE))
  }
  for (const { receiver } of tenants) stack.simulator.fail(receiver.source, '500', sometimes('receiver refused', 0.2))
  stack.simulator.fail(WATCHED_LOOKUP, '500', sometimes('watched lookup failed', 0.05))
  const lostReply = sometimes("Stripe's reply lost", 0.25)
  stack.simulator.state(stripe).afterMetering = () => lostReply.when() && Promise.reject(new Error('Injected'))
}

async function kill(world: World): Promise<void> {
  const { stack, weather } = world
  // A new seed, or each start would meet the same faults.
  weather.seed = `${weather.seed.split('#')[0]}#${world.happened.get('kill -9') ?? 0}`
  // A restart sends SIGKILL, but drops the log lines that are still in the pipe. So our workerd is frozen first.
  const children = execFileSync('pgrep', ['-P', String(process.pid), 'workerd'], { encoding: 'utf8' })
  for (const pid of children.trim().split('\n')) process.kill(Number(pid), 'SIGSTOP')
  await sleep(300)
  await stack.restart()
  world.note('kill -9')
  // Cloudflare's queues outlive a crash and local ones do not. Other messages are left lost: the cron must cope.
  world.readLogs()
  const queue = await stack.getMiniflare().getQueueProducer('JOBS', 'redshank-jobs')
  for (const job of world.queued) await queue.send(job)
  world.queued.splice(0, Math.max(0, world.queued.length - 50))
}

async function noteLedger({ stack, happened }: World): Promise<void> {
  const rows = await stack.query(
    'ACCOUNTS',
    `SELECT iif(kind = 'charge', 'cover ' || cover, 'ledger ' || kind) AS what, count(*) AS n FROM ledger GROUP BY 1`,
  )
  for (const { what, n } of rows) happened.set(what, n)
}
