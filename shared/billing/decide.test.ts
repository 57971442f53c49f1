import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { usd } from '../platform/money.ts'
import { decide, type Hold } from './decide.ts'

const PRICE = usd(0.1)
const EMPTY = {
  plan: 'personal',
  planCallsUsed: 0,
  freeCalls: 0,
  balance: 0,
  owed: 0,
  cardOnFile: false,
  wantsNotices: false,
}
const LIVE = { id: 'key_1', isLive: true, limitLeft: null }
const VERDICT = { isVerdict: true, isFinding: false }

const call = (requestId: string, more = {}) => ({
  requestId,
  accountId: 'acct_1',
  keyHash: 'hash',
  check: 'breach',
  price: PRICE,
  mayOwe: false,
  ...more,
})
const hold = (id: string, more = {}) => ({ kind: 'hold', call: call(id, more), lapsesAt: 1 })
const charge = (id: string, more = {}, bill: object = VERDICT) => ({ kind: 'charge', call: call(id, more), bill })
const under = (fingerprint = 'same') => ({ idempotency: { hash: 'key', fingerprints: [fingerprint] } })

function run(requests: any[], account: object | null, { holds = [] as Hold[], ...stored } = {}) {
  const records: any = {
    key: account && LIVE,
    account: account && { ...EMPTY, ...account },
    recorded: null,
    answer: null,
    ...stored,
  }
  const decisions = decide(requests, Array(requests.length).fill(records), holds, 3 * PRICE)
  return {
    ...decisions,
    kinds: decisions.replies.map(({ kind }) => kind),
    covers: decisions.charges.map(({ cover }) => cover),
  }
}

describe('what covers a call', () => {
  test('the plan comes first, then a free call, then credits, and a capped plan never goes to the card', () => {
    const account = { plan: 'intel_499', planCallsUsed: 9999, freeCalls: 1, balance: PRICE, cardOnFile: true }
    const { covers, replies } = run(
      [...'abcd'].map((id) => charge(id)),
      account,
    )
    expect(covers).toEqual(['plan', 'free', 'credits'])
    expect(replies).toEqual([...[0, 0, PRICE].map((amount) => ({ kind: 'charged', amount })), { kind: 'uncovered' }])
  })

  test('credits cover only a whole price, and otherwise the card does', () => {
    expect(run([charge('a')], { balance: PRICE - 1, cardOnFile: true }).covers).toEqual(['card'])
  })

  test('a free call covers a check of up to $0.50', () => {
    const requests = [charge('a', { price: usd(0.51) }), charge('b', { price: usd(0.5) })]
    expect(run(requests, { freeCalls: 2 }).kinds).toEqual(['uncovered', 'charged'])
  })

  test('a call may be owed up to the limit on debt, holds included', () => {
    const owing = { mayOwe: true }
    const { kinds, covers } = run([charge('a', owing), hold('b', owing), charge('c', owing)], { owed: PRICE })
    expect([kinds, covers]).toEqual([['charged', 'held', 'uncovered'], ['owed']])
  })

  test('a dead key is refused before anything else', () => {
    expect(run([hold('a'), charge('b')], null).kinds).toEqual(['unauthorised', 'unauthorised'])
  })
})

describe('flagged and charged', () => {
  test('no verdict is recorded at 0, keeps the free call and stores no answer', () => {
    const { charges } = run([charge('a', under(), { isVerdict: false, data: '{}' }), charge('b')], { freeCalls: 1 })
    expect(charges).toMatchObject([{ cover: 'none', price: 0 }, { cover: 'free' }])
    expect(charges[0].answer).toBeUndefined()
  })

  test.each([true, false])('a finding is announced whether or not it is charged (%s)', (isVerdict) => {
    const requests = [charge('a', {}, { isVerdict, isFinding: true, data: '{}' })]
    const { charges } = run(requests, { balance: PRICE, wantsNotices: true })
    expect(charges).toMatchObject([{ finding: '{}', price: isVerdict ? PRICE : 0 }])
    expect(run(requests, { balance: PRICE }).charges[0].finding).toBeUndefined()
  })
})

describe('holds', () => {
  test("a hold keeps its money from others, and its own charge takes the hold's place", () => {
    const { kinds, holds } = run([hold('a'), hold('b'), charge('c'), charge('a')], { balance: PRICE })
    expect(kinds).toEqual(['held', 'uncovered', 'uncovered', 'charged'])
    expect([...holds]).toEqual([['a', null]])
  })

  test('holds from earlier batches count, on their own account only', () => {
    const held = (accountId: string): Hold[] => [{ call: call('old', { accountId }), cover: 'credits', lapsesAt: 1 }]
    expect(run([hold('a')], { balance: PRICE }, { holds: held('acct_1') }).kinds).toEqual(['uncovered'])
    expect(run([hold('a')], { balance: PRICE }, { holds: held('acct_2') }).kinds).toEqual(['held'])
  })
})

describe('a key', () => {
  const held: Hold[] = [{ call: call('a'), cover: 'credits', lapsesAt: 1 }]

  test('counts the list price of its verdicts and holds against its limit, whatever covers them', () => {
    const requests = [
      charge('a', {}, { isVerdict: false }),
      charge('b'),
      hold('c'),
      hold('d'),
      charge('e', { price: 0 }),
      charge('c'),
    ]
    const { kinds } = run(requests, { plan: 'intel_999' }, { key: { ...LIVE, limitLeft: 2 * PRICE } })
    expect(kinds).toEqual(['charged', 'charged', 'held', 'over_limit', 'charged', 'charged'])
  })

  test("is not limited by another key's holds", () => {
    const stored = { key: { ...LIVE, limitLeft: PRICE }, holds: held }
    expect(run([hold('b', { keyHash: 'other' })], { balance: 2 * PRICE }, stored).kinds).toEqual(['held'])
  })

  test('that is revoked in mid-call pays for the work under its hold, and starts no more', () => {
    const stored = { key: { ...LIVE, isLive: false }, holds: held }
    const { kinds } = run([charge('a'), charge('b'), hold('c')], { balance: 3 * PRICE }, stored)
    expect(kinds).toEqual(['charged', 'unauthorised', 'unauthorised'])
  })

  test('owes for held work whose money has gone meanwhile', () => {
    expect(run([charge('a')], {}, { holds: held }).covers).toEqual(['owed'])
  })

  test('waits for a hold from before a restart, instead of being refused because of it', () => {
    expect(run([hold('b')], { balance: PRICE }, { holds: [{ ...held[0], orphaned: true }] }).kinds).toEqual(['busy'])
  })
})

describe('repeats', () => {
  test('a charge that is sent twice, in one batch or in two, is made once', () => {
    expect(run([charge('a'), charge('a')], { balance: 2 * PRICE })).toMatchObject({
      kinds: ['charged', 'charged'],
      covers: ['credits'],
    })
    expect(run([charge('a')], {}, { recorded: { cover: 'credits', price: PRICE } })).toMatchObject({
      replies: [{ kind: 'charged', amount: PRICE }],
      charges: [],
    })
  })

  test('a charge that arrives after its annulment is not made', () => {
    const funded = { balance: PRICE }
    expect(run([{ kind: 'annul', call: call('a') }, charge('a')], funded)).toMatchObject({
      kinds: ['voided', 'voided'],
      charges: [],
    })
    expect(run([charge('a')], funded, { recorded: { cover: null, price: 0 } }).kinds).toEqual(['voided'])
  })

  test('an idempotency key replays its answer with no money left, and refuses another request', () => {
    const answer = { requestId: 'first', fingerprint: 'same', charged: PRICE, data: '{"n":1}' }
    expect(run([hold('a', under()), hold('b', under('other'))], {}, { answer })).toMatchObject({
      replies: [{ kind: 'replayed', amount: PRICE, data: '{"n":1}' }, { kind: 'conflict' }],
      replayed: ['first'],
      charges: [],
    })
  })

  test('a twin waits for the request at work, and then gets its answer', () => {
    const requests = [
      hold('a', under()),
      hold('b', under()),
      charge('a', under(), { ...VERDICT, data: '{}' }),
      hold('b', under()),
    ]
    expect(run(requests, { balance: 2 * PRICE }).kinds).toEqual(['held', 'busy', 'charged', 'replayed'])
  })

  test('a retry takes over from a request that a restart may have ended', () => {
    const holds: Hold[] = [{ call: call('old', under()), cover: 'credits', lapsesAt: 1, orphaned: true }]
    expect(run([hold('a', under())], { balance: PRICE }, { holds }).kinds).toEqual(['held'])
  })
})

test('no order of holds and charges spends more than there is, or charges a request twice', () => {
  const request = fc.tuple(fc.constantFrom(hold, charge), fc.constantFrom(...'abcdefgh')).map(([make, id]) => make(id))
  const property = fc.property(
    fc.array(request, { maxLength: 30, size: 'max' }),
    fc.nat(4),
    fc.nat(2),
    (requests, paid, freeCalls) => {
      const { charges, holds } = run(requests, { balance: paid * PRICE, freeCalls })
      const taken = [...charges, ...[...holds.values()].filter((one) => one !== null)]
      expect(taken.filter(({ cover }) => cover === 'credits').length).toBeLessThanOrEqual(paid)
      expect(taken.filter(({ cover }) => cover === 'free').length).toBeLessThanOrEqual(freeCalls)
      expect(new Set(taken.map((one) => one.call.requestId)).size).toBe(taken.length)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 300 })
})
