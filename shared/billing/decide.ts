import { type PlanName, plans } from '../accounts/plans.ts'
import type { Micros } from '../platform/money.ts'
import { type Cover, chooseCover, type Funds, getChargedAmount, spend } from './cover.ts'
import type { Bill, Call, TillReply } from './till.ts'

export type TillRequest =
  | { kind: 'hold'; call: Call; lapsesAt: number }
  | { kind: 'charge'; call: Call; bill: Bill }
  | { kind: 'annul'; call: Call }

export interface Hold {
  call: Call
  cover: Cover
  lapsesAt: number
  /** Read back after a restart, so the request that took it may be gone. */
  orphaned?: boolean
}

export interface StoredAnswer {
  requestId: string
  fingerprint: string
  charged: Micros
  data: string
}

/** What the database says about one request. */
export interface CallRecords {
  /** Both are null for a key that never existed. */
  key: {
    id: string
    /** It is neither revoked nor expired, and its account is active. */
    isLive: boolean
    /** What its monthly limit leaves, holds aside. Null without a limit. */
    limitLeft: Micros | null
  } | null
  account: {
    plan: PlanName
    planCallsUsed: number
    freeCalls: number
    balance: Micros
    owed: Micros
    cardOnFile: boolean
    wantsNotices: boolean
  } | null
  /** The ledger row under this request id, from an earlier try. It has no cover if it was annulled. */
  recorded: { cover: Cover | null; price: Micros } | null
  answer: StoredAnswer | null
}

export interface Charge {
  call: Call
  keyId: string
  cover: Cover
  price: Micros
  /** To keep under the idempotency key. */
  answer?: string
  /** To send to the account's webhook. */
  finding?: string
}

export interface Decisions {
  replies: TillReply[]
  charges: Charge[]
  /** Request ids whose stored answer is being given out again. */
  replayed: string[]
  annulled: Call[]
  /** Holds to take, or with null to drop, by request id. */
  holds: Map<string, Hold | null>
}

/** Decides a batch of requests in order. It is pure: nothing counts until the decisions are committed. */
export function decide(
  requests: TillRequest[],
  records: CallRecords[],
  currentHolds: Hold[],
  owedLimit: Micros,
): Decisions {
  const decisions: Decisions = { replies: [], charges: [], replayed: [], annulled: [], holds: new Map() }
  const holds = new Map(currentHolds.map((hold) => [hold.call.requestId, hold]))
  const fundsByAccount = new Map<string, Funds>()
  const newAnswers = new Map<string, StoredAnswer>()
  const settled = new Map<string, TillReply>()

  const dropHold = (requestId: string) => {
    const hold = holds.get(requestId)
    if (!hold) return
    const funds = fundsByAccount.get(hold.call.accountId)
    if (funds) spend(funds, { cover: hold.cover, price: hold.call.price }, -1)
    holds.delete(requestId)
    decisions.holds.set(requestId, null)
  }

  const getFunds = (accountId: string, account: NonNullable<CallRecords['account']>) => {
    const known = fundsByAccount.get(accountId)
    if (known) return known
    const plan = plans[account.plan]
    const funds = {
      planCalls: plan.monthlyCalls - account.planCallsUsed,
      freeCalls: account.freeCalls,
      balance: account.balance,
      card: account.cardOnFile && plan.overflowsToCard,
      debtLeft: owedLimit - account.owed,
    }
    for (const { call, cover } of holds.values()) {
      if (call.accountId === accountId) spend(funds, { cover, price: call.price })
    }
    fundsByAccount.set(accountId, funds)
    return funds
  }

  const replay = (call: Call, answer: StoredAnswer): TillReply => {
    if (!call.idempotency?.fingerprints.includes(answer.fingerprint)) return { kind: 'conflict' }
    decisions.replayed.push(answer.requestId)
    return { kind: 'replayed', amount: answer.charged, data: answer.data }
  }

  /** Why this call must wait for, or may never follow, a request at work under the same idempotency key. */
  const findRival = ({ idempotency }: Call): TillReply | null => {
    const rival = idempotency && [...holds.values()].find((hold) => hold.call.idempotency?.hash === idempotency.hash)
    if (!rival) return null
    if (!rival.call.idempotency?.fingerprints.some((one) => idempotency.fingerprints.includes(one))) {
      return { kind: 'conflict' }
    }
    if (!rival.orphaned) return { kind: 'busy' }
    dropHold(rival.call.requestId)
    return null
  }

  const isWithinLimit = (call: Call, limitLeft: Micros | null) => {
    if (limitLeft === null || call.price === 0) return true
    const paid = decisions.charges.filter(({ cover }) => cover !== 'none')
    const own = [...holds.values(), ...paid].filter((one) => one.call.keyHash === call.keyHash)
    return own.reduce((sum, one) => sum + one.call.price, call.price) <= limitLeft
  }

  /** A hold from before a restart is soon either renewed or gone, so a call that it may be in the way of waits. */
  const refuse = ({ accountId }: Call, kind: 'uncovered' | 'over_limit'): TillReply => {
    const isInDoubt = [...holds.values()].some(({ orphaned, call }) => orphaned && call.accountId === accountId)
    return { kind: isInDoubt ? 'busy' : kind }
  }

  const record = (wanted: Charge, bill: Bill, funds: Funds, wantsNotices: boolean): TillReply => {
    const { call } = wanted
    const charge: Charge = bill.isVerdict ? wanted : { ...wanted, cover: 'none', price: 0 }
    const amount = getChargedAmount(charge.cover, charge.price)
    spend(funds, charge)
    if (bill.data && call.idempotency && charge.cover !== 'none') {
      charge.answer = bill.data
      const [fingerprint = ''] = call.idempotency.fingerprints
      newAnswers.set(call.idempotency.hash, {
        requestId: call.requestId,
        fingerprint,
        charged: amount,
        data: bill.data,
      })
    }
    if (bill.data && bill.isFinding && wantsNotices) charge.finding = bill.data
    decisions.charges.push(charge)
    settled.set(call.requestId, { kind: 'charged', amount })
    return { kind: 'charged', amount }
  }

  const decideOne = (request: TillRequest, { key, account, recorded, answer }: CallRecords): TillReply => {
    const { call } = request
    // Work that began under a hold is charged, whatever has happened to the key or the funds since.
    const wasHeld = request.kind === 'charge' && holds.has(call.requestId)
    dropHold(call.requestId)
    if (request.kind === 'annul') {
      decisions.annulled.push(call)
      settled.set(call.requestId, { kind: 'voided' })
      return { kind: 'voided' }
    }
    const repeated = settled.get(call.requestId)
    if (repeated) return repeated
    if (recorded) {
      return recorded.cover
        ? { kind: 'charged', amount: getChargedAmount(recorded.cover, recorded.price) }
        : { kind: 'voided' }
    }
    if (!key || !account || !(key.isLive || wasHeld)) return { kind: 'unauthorised' }

    const earlier = call.idempotency && (newAnswers.get(call.idempotency.hash) ?? answer)
    if (earlier) return replay(call, earlier)
    const rival = findRival(call)
    // A charge has its answer already: it goes ahead, and the rival gets that answer as a replay.
    if (rival && (request.kind === 'hold' || rival.kind === 'conflict')) return rival

    if (!wasHeld && !isWithinLimit(call, key.limitLeft)) return rival ?? refuse(call, 'over_limit')
    const funds = getFunds(call.accountId, account)
    const cover = chooseCover(funds, call.price, call.mayOwe) ?? (wasHeld ? 'owed' : null)
    if (!cover) return rival ?? refuse(call, 'uncovered')
    if (request.kind === 'charge') {
      return record({ call, keyId: key.id, cover, price: call.price }, request.bill, funds, account.wantsNotices)
    }

    const hold = { call, cover, lapsesAt: request.lapsesAt }
    spend(funds, { cover, price: call.price })
    holds.set(call.requestId, hold)
    decisions.holds.set(call.requestId, hold)
    return { kind: 'held' }
  }

  decisions.replies = requests.map((request, index) => decideOne(request, records[index] as CallRecords))
  return decisions
}
