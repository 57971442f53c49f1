import { sleep } from '../../shared/platform/time.ts'
import { cast } from '../../simulator/cast.ts'
import type { Random } from './random.ts'
import { callTool, PATIENCE_MS, send } from './send.ts'
import type { Purchase, World } from './world.ts'

const OPERATOR_TRIES = 300

const requests: ((random: Random) => [check: string, body: Record<string, string>])[] = [
  (random) => ['breach', { email: random.pick([cast.exposedEmail, cast.cleanEmail]) }],
  (random) => ['infostealer', { email: random.pick([cast.exposedEmail, cast.cleanEmail]) }],
  (random) => ['infostealer', { email: `user-${random.below(1e9)}@example.org` }],
  (random) => ['sim-swap', { phone: random.pick([cast.swappedPhone, cast.cleanPhone, cast.silentPhone]) }],
  (random) => ['session-risk', { email: random.pick([cast.exposedEmail, cast.cleanEmail, 'no address']) }],
  // With its provider failing, this is a degraded 200 that found nothing.
  (random) => ['wallet-risk', { address: `0x${String(random.below(1e9)).padStart(40, 'a')}` }],
  // This one is owed where nothing covers it.
  (random) => ['prompt-injection-breach', { email: random.pick([cast.exposedEmail, cast.cleanEmail]) }],
]

/** Sends one request and records what its client saw. */
async function attempt(world: World, purchase: Purchase, body: object, headers: object, patienceMs: number) {
  const name = crypto.randomUUID()
  const { tenant, check, isRestricted, isOverMcp } = purchase
  const sent = {
    ...headers,
    'x-rs-api-key': isRestricted ? tenant.restricted.api_key : tenant.key,
    'x-soak-attempt': name,
  }
  const answer = await (isOverMcp
    ? callTool(world, check, body, sent, patienceMs)
    : send(world, `/v1/metered/${check}`, body, sent, patienceMs))
  if (isRestricted && answer?.body.code === 'limit_reached') world.note("key's limit reached")
  purchase.attempts.push({ name, answer })
  return answer
}

/** One purchase, by a client that may hang up, and with an idempotency key may retry or send twice at once. */
export async function buy(world: World, random: Random): Promise<void> {
  const [check, body] = random.pick(requests)(random)
  const purchase: Purchase = {
    tenant: random.pick(world.tenants),
    check,
    isRestricted: random.chance(0.25),
    // The agent Worker serves its own check without forwarding it, so the soak could not learn that request's id.
    isOverMcp: check !== 'prompt-injection-breach' && random.chance(0.1),
    ownEmail: /^user-/.test(body.email ?? '') ? body.email : undefined,
    attempts: [],
  }
  world.purchases.push(purchase)
  const isKeyed = !purchase.isOverMcp && random.chance(0.5)
  const headers = {
    ...(isKeyed && { 'idempotency-key': crypto.randomUUID() }),
    ...(random.chance(0.2) && { 'cache-control': 'no-cache' }),
  }
  const tryOnce = () => attempt(world, purchase, body, headers, random.chance(0.08) ? random.below(150) : PATIENCE_MS)

  let [answer] = await Promise.all([tryOnce(), isKeyed && random.chance(0.2) && tryOnce()])
  for (let retries = isKeyed ? random.below(4) : 0; retries > 0; retries--) {
    if (answer && answer.status < 500 && random.chance(0.6)) return
    answer = await tryOnce()
  }
}

/** The operator repeats a request until it succeeds, so its effect must be there exactly once. */
export async function insist({ stack }: World, route: string, body: object): Promise<any> {
  for (let tries = 0; tries < OPERATOR_TRIES; tries++) {
    const answer = await stack.postAsAdmin(route, body).catch(() => null)
    if (answer?.status === 200) return answer.data
    if (answer && answer.status < 500) throw new Error(`${route} answered ${answer.status}: ${answer.body.error}`)
    await sleep(200)
  }
  throw new Error(`${route} never succeeded`)
}

export async function grant(world: World, random: Random): Promise<void> {
  const tenant = random.pick(world.tenants)
  const cents = 1 + random.below(150)
  const body = { customer_id: tenant.id, amount_usd: cents / 100, reference: crypto.randomUUID() }
  await Promise.all([insist(world, 'credits/grant', body), random.chance(0.3) && insist(world, 'credits/grant', body)])
  tenant.granted += cents * 10_000
  world.note('grant')
}

export async function listIndicator(world: World, random: Random): Promise<void> {
  const tenant = random.pick(world.tenants)
  const value = `host-${random.below(1e9)}.${tenant.asset}`
  await insist(world, 'corpus/import', { kind: 'indicator', source: 'soak', records: [{ value }] })
  tenant.listed.push(value)
  world.note('import')
}

/** Registering is a charged call, so each tenant is granted its price first. */
export async function watchAssets(world: World): Promise<void> {
  for (const tenant of world.tenants) {
    await insist(world, 'credits/grant', { customer_id: tenant.id, amount_usd: 0.15, reference: 'watching' })
    tenant.granted += 150_000
    const purchase: Purchase = { tenant, check: 'asset-intel', attempts: [] }
    world.purchases.push(purchase)
    const answer = await attempt(world, purchase, { action: 'register', assets: [tenant.asset] }, {}, 60_000)
    if (answer?.status !== 200) throw new Error(`An asset could not be registered: ${answer?.body.error}`)
  }
}
