import { LRUCache } from 'lru-cache'
import type { PresentedKey } from '../accounts/keys.ts'
import { charge } from '../billing/charge.ts'
import { askInTurn, type Call, HOLD_MS, type TillReply } from '../billing/till.ts'
import type { CheckBinding, CheckWith } from '../checks/check.ts'
import { type CallOptions, createCheckContext, getDeadlineMs, outOfTime, runCheck } from '../checks/run-check.ts'
import type { Binding, Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { formatUsd, type Micros } from '../platform/money.ts'
import { getVault, sha256Hex } from '../platform/vault.ts'
import { trackWork } from './free-work.ts'
import { type KeptHold, keepHold } from './hold.ts'
import { authenticate, authorise, invalidKey, isAllowed, type Principal } from './principal.ts'

export type BilledCallBinding = CheckBinding | 'JOBS' | 'TILLS'

export interface BilledCall<Extra extends Binding = Binding>
  extends Pick<CallOptions, 'origin' | 'refresh' | 'answerBy' | 'waitUntil'> {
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
  background?: BackgroundCall
}

/** What sets apart a call that nobody waits for. */
export interface BackgroundCall extends Pick<CallOptions, 'observedSince' | 'onRationed'> {
  /** It stands for an idempotency key. The answer is kept under it until `releaseAnswers`, however long that takes. */
  answerId: string
}

export interface BilledAnswer {
  /** The check's `data`, as JSON. */
  data: string
  charged: Micros
  /** It was charged for, though a plan or a free call may have covered it. */
  isVerdict: boolean
  /** It is the stored answer of an earlier call, which paid for it. */
  replayed: boolean
}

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
  const { key, check, input, origin, refresh, answerBy, background } = request
  const call = describeCall(env, request)
  const { requestId: chargeId, accountId, idempotency } = call
  const retryId = idempotency && `${idempotency.hash}.${idempotency.fingerprints[0]}`
  const tracker = trackWork(env, accountId, request.waitUntil)
  const usual = { party: accountId, accountId, origin, refresh, chargeId, retryId, answerBy, ...tracker.options }
  const options = { ...usual, ...background, spare: background !== undefined }

  let context = createCheckContext<Extra>(env, getDeadlineMs(check), options)
  const [, isCached] = await Promise.all([
    admitCall(env, key, check.name),
    check.cacheEntry ? context.cache.has(check.cacheEntry(input)) : false,
  ])

  let hold: KeptHold | undefined
  if (!isCached) {
    const reply = await askInTurn(env, call, (till) => till.hold(call, Date.now() + HOLD_MS), answerBy)
    if (reply.kind !== 'held') return toAnswer(call, reply, origin)
    hold = keepHold(env, call)
    // The deadline counts from the hold, which may have had to wait. The cache keeps the read that it has made.
    const held = createCheckContext<Extra>(env, getDeadlineMs(check), { ...options, restraints: reply.restraints })
    context = { ...held, cache: context.cache }
  }

  try {
    const result = await runCheck(check, input, context).catch(async (error) => {
      await Promise.all([hold?.release(), tracker.countAsFree({ error })])
      throw error
    })
    const { isChargeable } = result
    // A watch tells of changes itself.
    const isNews = result.isNews && !background
    const data = JSON.stringify(result.data)
    const bill = { isVerdict: isChargeable, isFinding: isNews, ...((isNews || idempotency) && { data }) }
    const [reply] = await Promise.all([charge(env, call, bill), isChargeable || tracker.countAsFree({ result })])
    return toAnswer(call, reply, origin, { data, isVerdict: isChargeable })
  } finally {
    hold?.stopRenewing()
  }
}

async function admitCall(env: Env<'ACCOUNTS'>, key: PresentedKey, check: string): Promise<void> {
  const known = principals.get(key.hash)
  // Before a refusal the key is read again, since a 401 comes before a 403.
  if (known && isAllowed(known, { check })) return
  principals.set(key.hash, authorise(await authenticate(env, key), { check }))
}

function describeCall(env: Env, request: BilledCall): Call {
  const { requestId, key, check, input, idempotencyKey, background, mayOwe = false } = request
  const { accountId, hash: keyHash } = key
  const call = {
    requestId,
    accountId,
    keyHash,
    check: check.name,
    price: check.isFree?.(input) ? 0 : check.price,
    mayOwe,
  }
  if (!idempotencyKey && !background) return call
  const forms = check.asReleased ? [input, check.asReleased(input)] : [input]
  const fingerprints = forms.flatMap((form) =>
    getVault(env).indexes('request', `${check.name}\n${JSON.stringify(form)}`),
  )
  if (background) return { ...call, idempotency: { hash: background.answerId, fingerprints, isKept: true } }
  return { ...call, idempotency: { hash: sha256Hex(`${accountId}\n${idempotencyKey}`), fingerprints } }
}

function toAnswer(call: Call, reply: TillReply, origin: string, own = { data: '', isVerdict: false }): BilledAnswer {
  switch (reply.kind) {
    case 'charged':
      return { ...own, charged: reply.amount, replayed: false }
    case 'replayed':
      return { data: reply.data, charged: reply.amount, isVerdict: true, replayed: true }
    case 'conflict':
      throw new Refusal('conflict', 'Idempotency-Key was already used for another request.', { status: 400 })
    case 'busy':
      throw outOfTime()
    case 'over_limit':
      // The routes on which a call may be owed never answer 402.
      throw new Refusal(
        'limit_reached',
        `This call costs $${formatUsd(call.price)}, which would pass the key's monthly limit.`,
        { status: call.mayOwe ? 429 : 402 },
      )
    case 'uncovered': {
      const body = { topup_url: `${origin}/topup` }
      if (call.mayOwe) {
        throw new Refusal('limit_reached', 'This account owes as much as it may. Add credit first.', {
          status: 429,
          body,
        })
      }
      const message = `This call costs $${formatUsd(call.price)}, and no plan, free call, credit or card covers it.`
      throw new Refusal('payment_required', message, { body })
    }
    case 'unauthorised':
      principals.delete(call.keyHash)
      throw invalidKey()
    default:
      throw new Error(`The till answered ${reply.kind}`)
  }
}
