import { LRUCache } from 'lru-cache'
import type { PresentedKey } from '../accounts/keys.ts'
import { charge } from '../billing/charge.ts'
import { askInTurn, askTill, type Call, type Outcome, type Sale } from '../billing/till.ts'
import type { Check, CheckContext } from '../checks/check.ts'
import {
  createCheckContext,
  getDataSchema,
  getDeadlineMs,
  getFailures,
  getLongestRunMs,
  runCheck,
} from '../checks/run-check.ts'
import { parseInput } from '../identifiers/validate.ts'
import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { logError } from '../platform/log.ts'
import { formatUsd, toUsd } from '../platform/money.ts'
import { SECOND } from '../platform/time.ts'
import { getVault, sha256Hex } from '../platform/vault.ts'
import { authenticate, invalidKey, type KeyRule, readKey } from './auth.ts'
import { readJson } from './body.ts'
import { describeReplies, succeedWithJson } from './envelope.ts'
import { getOrigin, type RequestContext, type Route, wantsRefresh } from './route.ts'

export interface MeteredOptions {
  path?: string
  /** With `agent-key`, a call that nothing covers is recorded as owed and never gets a 402. */
  access?: KeyRule
}

/** A hold outlasts its check by this much, which is time enough to charge. */
const CHARGING_MS = 10 * SECOND

/** Keys that were valid when last read. It only spares a read: the till checks the key again before any answer. */
const knownKeys = new LRUCache<string, true>({ max: 10_000 })

/** Serves a check to the holder of a key, and charges their account. */
export function meteredRoute(check: Check, options: MeteredOptions = {}): Route {
  const { path = `/v1/metered/${check.name}`, access = 'key' } = options
  const refusals = [400, 401, check.bodyLimit?.status ?? 400, ...(access === 'key' ? [402] : [])]
  return {
    methods: ['POST'],
    path,
    access,
    tag: check.family,
    summary: check.summary,
    description: check.description,
    priceUsd: toUsd(check.price),
    body: { schema: check.input, example: check.example },
    // Only the reference reads this, so a Worker does not build the schemas as it starts.
    get replies() {
      return describeReplies(getDataSchema(check), [...refusals, ...getFailures(check)])
    },
    handle(c) {
      const work = serve(c, check, access)
      // A caller who hangs up must not leave a hold behind, or a charge half made.
      c.executionCtx.waitUntil(work.catch(() => {}))
      return work
    },
  }
}

async function serve(c: RequestContext, check: Check, access: KeyRule): Promise<Response> {
  const { env } = c
  const key = readKey(c, access)
  const preparing = prepare(c, check, key, access).catch(async (error) => {
    // A 401 comes before a 400.
    await authenticate(env, key)
    throw error
  })
  const [{ input, call, context, isCached }] = await Promise.all([preparing, verifyKey(env, key)])

  let workContext = context
  if (!isCached) {
    const lifetime = getLongestRunMs(check) + CHARGING_MS
    const outcome = await askInTurn(env, call, (till) => till.hold(call, Date.now() + lifetime))
    if (outcome.kind !== 'held') return respond(c, call, outcome)
    // The deadline counts from the hold, which may have had to wait. The cache keeps the read that it has made.
    workContext = { ...createContext(c, check, call), cache: context.cache }
  }

  let data: string
  let sale: Sale
  try {
    const { data: result, ...verdict } = await runCheck(check, input, workContext)
    // Without an idempotency key, nobody can come back for this answer.
    if (c.req.raw.signal.aborted && !call.idempotency) throw new Refusal('invalid_request', 'The caller hung up.')
    data = JSON.stringify(result)
    sale = { ...verdict, ...((verdict.isFinding || call.idempotency) && { data }) }
  } catch (error) {
    if (!isCached) await release(env, call)
    throw error
  }

  return respond(c, call, await charge(env, call, sale), data)
}

async function prepare(c: RequestContext, check: Check, key: PresentedKey, access: KeyRule) {
  const input = parseInput(check.input, await readJson(c.req.raw, check.bodyLimit))
  const idempotency = readIdempotency(c, key, check, input)
  const call: Call = {
    requestId: c.get('requestId'),
    accountId: key.accountId,
    keyHash: key.hash,
    check: check.name,
    price: check.isFree?.(input) ? 0 : check.price,
    mayOwe: access === 'agent-key',
    ...(idempotency && { idempotency }),
  }
  const context = createContext(c, check, call)
  const isCached = check.cacheEntry ? await context.cache.has(check.cacheEntry(input)) : false
  return { input, call, context, isCached }
}

function createContext(c: RequestContext, check: Check, { accountId, idempotency }: Call): CheckContext {
  return createCheckContext(c.env, getDeadlineMs(check), {
    party: accountId,
    accountId,
    origin: getOrigin(c),
    refresh: wantsRefresh(c),
    retryId: idempotency && `${idempotency.hash}.${idempotency.fingerprints[0]}`,
    waitUntil: (work) => c.executionCtx.waitUntil(work),
  })
}

async function verifyKey(env: Env, key: PresentedKey): Promise<void> {
  if (knownKeys.get(key.hash)) return
  await authenticate(env, key)
  knownKeys.set(key.hash, true)
}

function readIdempotency(c: RequestContext, key: PresentedKey, check: Check, input: unknown): Call['idempotency'] {
  const text = c.req.header('idempotency-key')
  if (!text) return undefined
  if (text.length > 255) throw new Refusal('invalid_request', 'Idempotency-Key may hold at most 255 characters.')
  return {
    hash: sha256Hex(`${key.accountId}\n${text}`),
    fingerprints: getVault(c.env).indexes('request', `${check.name}\n${JSON.stringify(input)}`),
  }
}

async function release(env: Env, call: Call): Promise<void> {
  await askTill(env, call, (till) => till.release(call.requestId)).catch((error) =>
    logError('hold.release_failed', error, { request_id: call.requestId }),
  )
}

function respond(c: RequestContext, call: Call, outcome: Outcome, data = ''): Response {
  switch (outcome.kind) {
    case 'charged':
      return succeedWithJson(data, { 'x-rs-charged-usd': formatUsd(outcome.amount) })
    case 'replayed':
      return succeedWithJson(outcome.data, {
        'x-rs-charged-usd': formatUsd(outcome.amount),
        'idempotent-replayed': 'true',
      })
    case 'conflict':
      throw new Refusal('invalid_request', 'Idempotency-Key was already used for another request.')
    case 'uncovered':
      throw new Refusal(
        'payment_required',
        `This call costs $${formatUsd(call.price)}, and no plan, free call, credit or card covers it.`,
        {
          body: { topup_url: `${getOrigin(c)}/topup` },
        },
      )
    case 'unauthorised':
      knownKeys.delete(call.keyHash)
      throw invalidKey()
    default:
      throw new Error(`The till answered ${outcome.kind}`)
  }
}
