import type { Build } from '../../cli/runtime/build.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { getLongestRunMs } from '../../shared/checks/run-check.ts'
import { SECOND, sleep } from '../../shared/platform/time.ts'
import { audit } from './audit.ts'
import { applySabotage, type Sabotage } from './sabotage.ts'
import { EXPECTED, listMissing, type Quota, runStorm } from './storm.ts'
import { insist, watchAssets } from './traffic.ts'
import { createWorld, endMeterLeases, makeBuildFaulty, openAccounts, type World } from './world.ts'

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
    await endMeterLeases(world)
    await world.stack.runScheduled()
    const broken = await audit(world)
    if (broken.length === 0 || Date.now() > deadline) return broken
  }
}

/** Only a request that failed or was cut off may leave a hold, and it must lapse in its time. */
async function auditHolds(world: World): Promise<string[]> {
  const { weather, purchases } = world
  const countHolds = async (): Promise<number> => (await insist(world, 'status', {})).open_holds
  const attempts = purchases.flatMap((purchase) => purchase.attempts)
  const excuses = attempts.filter(({ answer }) => !answer || answer.status === 500).length
  const open = await countHolds()

  const used = new Set(purchases.map(({ check }) => check))
  weather.clockAheadMs = Math.max(...catalogue.filter(({ name }) => used.has(name)).map(getLongestRunMs)) + 15 * SECOND
  // The tills learn of the new time at the first count.
  for (let tries = 0; tries < 20 && (await countHolds()) > 0; tries++) await sleep(300)
  const stuck = await countHolds()
  return [
    ...(open > excuses ? [`holds left: ${open}, by only ${excuses} requests that failed`] : []),
    ...(stuck > 0 ? [`holds stuck: ${stuck}`] : []),
  ]
}
