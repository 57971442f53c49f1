import type { Build } from '../../cli/runtime/build.ts'
import { driveStripe } from '../cards/support.ts'
import { registerReceiver } from '../support/receiver.ts'
import { replaceWorker } from '../support/replace-worker.ts'
import { type Answer, type Stack, startStack } from '../support/stack.ts'
import { createPayments } from './payments.ts'
import { createProviderUse } from './provider-use.ts'
import { createWatcher } from './watches.ts'
import { WEATHER_HOST, type Weather } from './workers/weather.ts'

export type World = Awaited<ReturnType<typeof createWorld>>
export type Tenant = Awaited<ReturnType<typeof createTenant>>

export interface Attempt {
  name: string
  /** Null where the client hung up or was cut off. */
  answer: Answer | null
}

/** One thing that a client wants. Only under an idempotency key is it attempted more than once. */
export interface Purchase {
  tenant: Tenant
  check: string
  /** It is sent with the tenant's restricted key. */
  isRestricted?: boolean
  isOverMcp?: boolean
  /** An address that no other purchase asks about. */
  ownEmail?: string
  attempts: Attempt[]
}

export const RESTRICTIONS = { checks: ['breach', 'infostealer', 'sim-swap'], monthly_limit_usd: 2 }

const FAULTY_WORKERS = ['metered', 'payg', 'agent', 'account', 'jobs', 'objects', 'watches']

const ACCOUNTS = [
  { credits_usd: 100_000 },
  { credits_usd: 100_000, free_calls: 5 },
  { credits_usd: 2 },
  { credits_usd: 0.5, free_calls: 10 },
  { credits_usd: 0 },
  { credits_usd: 1, hasCard: true },
  { credits_usd: 0, plan: 'intel_499' },
  { credits_usd: 0, plan: 'intel_999' },
]

export async function makeBuildFaulty(build: Build): Promise<Build> {
  let faulty = build
  for (const name of FAULTY_WORKERS) {
    faulty = await replaceWorker(faulty, `redshank-${name}`, `test/soak/workers/${name}.ts`)
  }
  return faulty
}

async function createTenant(stack: Stack, { hasCard, ...account }: (typeof ACCOUNTS)[number], index: number) {
  const customer = await stack.createCustomer(account)
  const receiver = await registerReceiver(stack, customer)
  const { complete, getState } = driveStripe(stack)
  const session = hasCard ? await complete(customer, 'metered') : null
  return {
    ...customer,
    receiver,
    restricted: (await customer.post('/v1/account/keys/create', RESTRICTIONS)).data,
    /** What Stripe has counted against its card. */
    listCents: () => getState().usage.flatMap((usage) => (usage.customer === session?.customer ? usage.cents : [])),
    asset: `tenant-${index}.example`,
    opening: { credits: account.credits_usd * 1e6, freeCalls: account.free_calls ?? 0 },
    /** Micro-dollars, as the operator was told. */
    granted: 0,
    /** Indicators under its asset that have been imported. */
    listed: [] as string[],
  }
}

/** A seeded stack with its customers, and the clients' own record of all that follows. */
export async function createWorld(build: Build, seed: string) {
  const weather: Weather = { seed, faultRate: 0, clockAheadMs: 0 }
  const stack = await startStack(build, {
    seed: true,
    settings: { PROVIDER_TIMEOUT_MS: '1500' },
    prepare: (simulator) => simulator.serve(WEATHER_HOST, () => Response.json(weather)),
  })
  const happened = new Map<string, number>()
  const world = {
    stack,
    weather,
    tenants: [] as Tenant[],
    purchases: [] as Purchase[],
    payments: createPayments(),
    providerUse: createProviderUse(),
    watcher: await createWatcher(stack),
    happened,
    note: (what: string) => void happened.set(what, (happened.get(what) ?? 0) + 1),
    /** By the name of the attempt. */
    requestIds: new Map<string, string>(),
    /** The latest annulments that the queue has taken. */
    queued: [] as object[],
    /** Takes in, and drops, what the Workers have logged. */
    readLogs() {
      const lines = stack.logs.splice(0)
      for (const _ of lines.filter((one) => one.includes('free_work.note_failed'))) world.note('free call not noted')
      for (const line of lines.filter((one) => one.startsWith('{"event":"soak"'))) {
        const { fault, attempt, requestId, queued } = JSON.parse(line)
        if (fault) world.note(fault)
        if (attempt) world.requestIds.set(attempt, requestId)
        if (queued) world.queued.push(queued)
        if (queued) world.note('annulment left to the queue')
      }
    },
  }
  return world
}

/** A meter event or a settlement whose sender died waits for minutes before it is tried again. This stands in for that. */
export async function endLeases({ stack, weather }: World): Promise<void> {
  await stack.query('ACCOUNTS', 'UPDATE meter_events SET leased_until = 0')
  const calm = weather.faultRate === 0
  if (calm) await stack.query('ACCOUNTS', `UPDATE payments SET held_until = 0, retry_at = 0 WHERE state = 'settling'`)
}

export async function openAccounts({ stack, tenants, providerUse }: World): Promise<void> {
  providerUse.freeloader.customer = await stack.createCustomer({ credits_usd: 0, free_calls: 1 })
  for (const [index, account] of ACCOUNTS.entries()) tenants.push(await createTenant(stack, account, index))
}
