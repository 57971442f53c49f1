// An account whose watch runs again and again through the storm, while its staff turn up in new breaches.
import { SECOND } from '../../shared/platform/time.ts'
import { registerReceiver } from '../support/receiver.ts'
import type { Stack } from '../support/stack.ts'
import { HIBP_ACCOUNTS, listChanges, serveBreaches } from '../watches/support.ts'
import type { Random } from './random.ts'
import { send } from './send.ts'
import type { World } from './world.ts'

export const WATCHED_LOOKUP = `${HIBP_ACCOUNTS}watched-`
const STAFF = Array.from({ length: 8 }, (_, index) => `watched-${index}@example.org`)
const PRICE = 100_000

export async function createWatcher(stack: Stack) {
  const customer = await stack.createCustomer({ credits_usd: 100_000 })
  const receiver = await registerReceiver(stack, customer)
  const breaches = serveBreaches(stack, {}, WATCHED_LOOKUP)
  const { watch_id } = (
    await customer.post('/v1/watches/create', { checks: ['breach'], subjects: STAFF, every: 'once' })
  ).data
  /** How many verdicts each run had when it was seen to have ended. */
  const verdicts = new Map<number, number>()
  return { ...customer, receiver, breaches, watch_id, verdicts }
}

async function ask(world: World, path: string) {
  const { key, watch_id } = world.watcher
  return (await send(world, path, { watch_id }, { 'x-rs-api-key': key }, 120 * SECOND))?.data
}

async function readEndedRun(world: World) {
  const watch = await ask(world, '/v1/watches/get')
  if (watch?.state !== 'idle') return null
  world.watcher.verdicts.set(watch.runs, watch.progress.flagged + watch.progress.clean)
  return watch
}

export async function runWatchAgain(world: World, random: Random): Promise<void> {
  const watch = await readEndedRun(world)
  if (!watch) return
  if (watch.runs > 1) world.note('watch ran again')
  const { breaches } = world.watcher
  for (const email of [random.pick(STAFF), random.pick(STAFF)]) {
    breaches[email] = [...(breaches[email] ?? []), `Site${random.below(1e9)}`]
  }
  await ask(world, '/v1/watches/run')
}

export async function auditWatch(world: World, charges: Record<string, any>[]): Promise<string[]> {
  const { id, receiver, verdicts } = world.watcher
  const watch = await readEndedRun(world)
  if (!watch) return ['watch still at work']
  const charged = charges.filter(({ account_id }) => account_id === id).length
  const due = [...verdicts.values()].reduce((sum, count) => sum + count, 0)
  const { findings } = await ask(world, '/v1/findings/list')
  const told = Map.groupBy(listChanges(receiver, 'added'), ({ finding_id }) => finding_id)
  return [
    charged !== due && `watch charged wrongly: ${charged} times for ${due} verdicts`,
    Math.round(watch.spent_usd * 1e6) !== charged * PRICE &&
      `watch shows the wrong cost: $${watch.spent_usd} for ${charged} charges`,
    ...findings.map(({ finding_id, status }: any) => {
      const times = told.get(finding_id)?.length ?? 0
      return (
        (times !== 1 || status !== 'open') &&
        `finding told wrongly: ${finding_id} is ${status}, and was told ${times} times`
      )
    }),
  ].filter(Boolean)
}
