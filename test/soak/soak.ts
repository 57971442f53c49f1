import type { Build } from '../../cli/runtime/build.ts'
import { HOLD_MS } from '../../shared/billing/till.ts'
import { SECOND, sleep } from '../../shared/platform/time.ts'
import { audit } from './audit.ts'
import { applySabotage, type Sabotage } from './sabotage.ts'
import { EXPECTED, listMissing, type Quota, runStorm } from './storm.ts'
import { insist, watchAssets } from './traffic.ts'
import { createWorld, endLeases, makeBuildFaulty, openAccounts, type World } from './world.ts'

export interface SoakOptions {
  seconds: number
  seed: string
  sabotage?: Sabotage[]
  /** What must have happened before the storm may end. */
  quota?: Quota
  /** How long events, webhooks and annulments have to arrive afterwards. */
  settleMs?: number
}

/** Runs a storm on a stack of its own, lets it settle, and says what happened and which promises were broken. */
export async function soak(build: Build, options: SoakOptions) {
  const { seconds, seed, sabotage = [], settleMs = 90 * SECOND } = options
  const quota = options.quota ?? Object.fromEntries(EXPECTED.map((what) => [what, 1]))
  const world = await createWorld(sabotage.reduce(applySabotage, await makeBuildFaulty(build)), seed)
  try {
    await openAccounts(world)
    await watchAssets(world)
    await runStorm(world, seconds, quota)
    const broken = [...(await settle(world, settleMs)), ...(await auditHolds(world))]
    return {
      purchases: world.purchases.length,
      happened: Object.fromEntries([...world.happened].sort()),
      broken: [...broken, ...listMissing(world, quota).map((what) => `never happened: ${what}`)],
    }
  } finally {
    await world.stack.stop()
  }
}

async function settle(world: World, patienceMs: number): Promise<string[]> {
  const deadline = Date.now() + patienceMs
  for (;;) {
    await sleep(SECOND)
    await endLeases(world)
    await world.stack.runScheduled()
    const broken = await audit(world)
    if (broken.length === 0 || Date.now() > deadline) return broken
  }
}

/** Only a request that failed or was cut off may leave a hold, and it must lapse in its time. */
async function auditHolds(world: World): Promise<string[]> {
  const { weather, purchases } = world
  const countHolds = async (): Promise<number> => (await insist(world, 'status', {})).open_holds
  const answers = purchases.flatMap(({ attempts }) => attempts.map(({ answer }) => answer))
  const excuses = [...answers, ...world.providerUse.freeloader.answers].filter(
    (answer) => !answer || answer.status === 500,
  ).length
  const open = await countHolds()

  weather.clockAheadMs = HOLD_MS + SECOND
  // The tills learn of the new time at the first count.
  for (let tries = 0; tries < 20 && (await countHolds()) > 0; tries++) await sleep(300)
  const stuck = await countHolds()
  return [
    ...(open > excuses ? [`holds left: ${open}, by only ${excuses} requests that failed`] : []),
    ...(stuck > 0 ? [`holds stuck: ${stuck}`] : []),
  ]
}
