import { LRUCache } from 'lru-cache'
import type { PresentedKey } from '../accounts/keys.ts'
import { charge } from '../billing/charge.ts'
import { askInTurn, askTill, type Bill, type Call, type TillReply } from '../billing/till.ts'
import type { CheckBinding, CheckWith } from '../checks/check.ts'
import { type CallOptions, createCheckContext, getDeadlineMs, getLongestRunMs, runCheck } from '../checks/run-check.ts'
import type { Binding, Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { logError } from '../platform/log.ts'
import { formatUsd, type Micros } from '../platform/money.ts'
import { SECOND } from '../platform/time.ts'
import { getVault, sha256Hex } from '../platform/vault.ts'
import { authenticate, authorise, invalidKey, type Principal } from './principal.ts'

export type BilledCallBinding = CheckBinding | 'JOBS' | 'TILLS'

export interface BilledCall<Extra extends Binding = Binding>
  extends Pick<CallOptions, 'origin' | 'refresh' | 'waitUntil'> {
  /** Made by us, and also the id of the call's ledger row. */
  requestId: string
  /** It is verified while the cache is read, which saves a round trip. */
  key: PresentedKey
  check: CheckWith<Extra>
  /** Already parsed by the check's schema. */
  input: unknown
  idempotencyKey?: string | undefined
  /** When nothing covers the call, it is recorded as owed instead of being refused. */
  mayOwe?: boolean
  /** Aborted once nobody waits for the answer. */
  signal?: AbortSignal
}

export interface BilledAnswer {
  /** The check's `data`, as JSON. */
  data: string
  charged: Micros
  /** It is the stored answer of an earlier call, which paid for it. */
  replayed: boolean
}

/** A hold outlasts its check by this much, which is time enough to charge. */
const CHARGING_MS = 10 * SECOND

/** Keys that were valid when last read. It only spares a read: the till checks the key again before any answer. */
const principals = new LRUCache<string, Principal>({ max: 10_000 })

/** Authorises, reads the cache, holds, runs and charges. It throws a `Refusal` where nothing was charged. */
export function makeBilledCall<Extra extends Binding>(
  env: Env<BilledCallBinding | NoInfer<Extra>>,
  request: BilledCall<Extra>,
): Promise<BilledAnswer> {
  const work = runAndCharge(env, request)
  // A caller who hangs up must not leave a hold behind, or a charge half made.
  request.waitUntil(work.catch(() => {}))
  return work
}

async function runAndCharge<Extra extends Binding>(
  env: Env<BilledCallBinding | NoInfer<Extra>>,
  request: BilledCall<Extra>,
): Promise<BilledAnswer> {
  const { key, check, input, origin, refresh, waitUntil, signal } = request
  const call = describeCall(env, request)
  const { accountId, idempotency } = call
  const retryId = idempotency && `${idempotency.hash}.${idempotency.fingerprints[0]}`
  const options = { party: accountId, accountId, origin, refresh, retryId, waitUntil }

  let context = createCheckContext<Extra>(env, getDeadlineMs(check), options)
  const [principal, isCached] = await Promise.all([
    principals.get(key.hash) ?? authenticate(env, key),
    check.cacheEntry ? context.cache.has(check.cacheEntry(input)) : false,
  ])
  principals.set(key.hash, principal)
  authorise(principal, { check: check.name })

  if (!isCached) {
    const lifetime = getLongestRunMs(check) + CHARGING_MS
    const reply = await askInTurn(env, call, (till) => till.hold(call, Date.now() + lifetime))
    if (reply.kind !== 'held') return toAnswer(call, reply, origin)
    // The deadline counts from the hold, which may have had to wait. The cache keeps the read that it has made.
    context = { ...createCheckContext<Extra>(env, getDeadlineMs(check), options), cache: context.cache }
  }

  let data: string
  let bill: Bill
  try {
    const result = await runCheck(check, input, context)
    // Without an idempotency key, nobody can come back for this answer.
    if (signal?.aborted && !idempotency) throw new Refusal('invalid_request', 'The caller hung up.')
    data = JSON.stringify(result.data)
    bill = { isVerdict: result.isChargeable, isFinding: result.isNews, ...((result.isNews || idempotency) && { data }) }
  } catch (error) {
    if (!isCached) await release(env, call)
    throw error
  }
  return toAnswer(call, await charge(env, call, bill), origin, data)
}

function describeCall(env: Env, { requestId, key, check, input, idempotencyKey, mayOwe = false }: BilledCall): Call {
  const { accountId, hash: keyHash } = key
  const call = {
    requestId,
    accountId,
    keyHash,
    check: check.name,
    price: check.isFree?.(input) ? 0 : check.price,
    mayOwe,
  }
  if (!idempotencyKey) return call
  const fingerprints = getVault(env).indexes('request', `${check.name}\n${JSON.stringify(input)}`)
  return { ...call, idempotency: { hash: sha256Hex(`${accountId}\n${idempotencyKey}`), fingerprints } }
}

async function release(env: Env<'TILLS'>, call: Call): Promise<void> {
  await askTill(env, call, (till) => till.release(call.requestId)).catch((error) =>
    logError('hold.release_failed', error, { request_id: call.requestId }),
  )
}

function toAnswer(call: Call, reply: TillReply, origin: string, data = ''): BilledAnswer {
  switch (reply.kind) {
    case 'charged':
      return { data, charged: reply.amount, replayed: false }
    case 'replayed':
      return { data: reply.data, charged: reply.amount, replayed: true }
    case 'conflict':
      throw new Refusal('conflict', 'Idempotency-Key was already used for another request.', { status: 400 })
    case 'uncovered': {
      const message = `This call costs $${formatUsd(call.price)}, and no plan, free call, credit or card covers it.`
      throw new Refusal('payment_required', message, { body: { topup_url: `${origin}/topup` } })
    }
    case 'unauthorised':
      principals.delete(call.keyHash)
      throw invalidKey()
    default:
      throw new Error(`The till answered ${reply.kind}`)
  }
}
