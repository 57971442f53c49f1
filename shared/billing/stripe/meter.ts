// Stripe takes one meter event at a time for a customer, so the charges that gather meanwhile go into the next one.
import * as z from 'zod'
import type { Env } from '../../platform/env.ts'
import { log } from '../../platform/log.ts'
import type { Micros } from '../../platform/money.ts'
import { HOUR, MINUTE } from '../../platform/time.ts'
import { askStripe, type StripeFailure } from '../../providers/stripe.ts'
import { sendEvents } from '../metering.ts'
import { CENT, getMeterEventName } from './offers.ts'

export interface MeterEvent {
  /** The id of one of its charges. */
  id: string
  accountId: string
  amount: Micros
  createdAt: number
  /** Stripe's id of the customer. */
  customer: string | null
}

type MeterResult = 'billed' | StripeFailure['kind']

const CHARGES_PER_EVENT = 1000
/** Longer than an attempt can take. */
const LEASE = MINUTE
const PAUSE_AFTER_REJECTION = 10 * MINUTE
/** Stripe knows an identifier for 24 hours. After that, sending a doubtful event again could bill it twice. */
const SAFE_TO_REPEAT = 23 * HOUR

const COLUMNS = `id, account_id AS accountId, amount, created_at AS createdAt, (
    SELECT customer FROM stripe_subscriptions AS card WHERE card.account_id = meter_events.account_id AND offer = 'metered'
    ORDER BY status IN ('active', 'trialing') DESC, as_of DESC LIMIT 1
  ) AS customer`

/** With `?2` as the present time. */
const IS_HELD = `coalesce(doubtful_since <= ?2 - ${SAFE_TO_REPEAT}, false)`
const OPEN_EVENT = `SELECT id FROM meter_events WHERE account_id = ?1 AND NOT ${IS_HELD} ORDER BY rowid LIMIT 1`

/** Reads the outbox's index, and not the account's whole history. */
const WAITING_CHARGES = `SELECT id, price FROM ledger WHERE event IN ('pending', 'sending') AND +event = 'pending'
  AND +account_id = ?1 AND cover = 'card' AND kind = 'charge'`

const selectCharges = (events: string) =>
  `SELECT value FROM meter_events CROSS JOIN json_each(charges) WHERE meter_events.id IN (${events})`

/** Sends an account's next meter event, unless one is under way. False if Stripe is out of order. */
export async function billCard(env: Env<'ACCOUNTS' | 'JOBS'>, accountId: string): Promise<boolean> {
  const now = Date.now()
  const event = await lease(env, accountId, now)
  if (!event) return true
  const outcome = await send(env, event)
  if (outcome !== 'billed') {
    // A clear no lifts the doubt of this attempt, but not that of an earlier one.
    await env.ACCOUNTS.prepare(
      'UPDATE meter_events SET leased_until = ?, doubtful_since = nullif(doubtful_since, ?) WHERE id = ?',
    )
      .bind(outcome === 'rejected' ? now + PAUSE_AFTER_REJECTION : 0, outcome === 'unknown' ? null : now, event.id)
      .run()
    return outcome === 'rejected'
  }
  const [, , waiting] = await env.ACCOUNTS.batch<{ id: string }>([
    ...closeEvents('?1').map((sql) => env.ACCOUNTS.prepare(sql).bind(event.id)),
    env.ACCOUNTS.prepare(`${WAITING_CHARGES} LIMIT 1`).bind(accountId),
  ])
  // Their own messages may have come while this event was under way.
  await sendEvents(env, listIds(waiting))
  return true
}

/** Events that Stripe may or may not have counted, and that it would no longer recognise. */
export async function listHeldEvents(env: Env<'ACCOUNTS'>, limit: number): Promise<MeterEvent[]> {
  const query = env.ACCOUNTS.prepare(`SELECT ${COLUMNS} FROM meter_events WHERE ${IS_HELD} ORDER BY rowid LIMIT ?1`)
  return (await query.bind(limit, Date.now()).all<MeterEvent>()).results
}

/** Ends the hold on those that are held, and returns their ids. Unless `billed`, they are sent again. */
export async function releaseHeldEvents(
  env: Env<'ACCOUNTS' | 'JOBS'>,
  ids: string[],
  billed: boolean,
): Promise<string[]> {
  const held = `SELECT id FROM meter_events WHERE id IN (SELECT value FROM json_each(?1)) AND ${IS_HELD}`
  const steps = billed
    ? closeEvents(held)
    : [`UPDATE meter_events SET doubtful_since = NULL WHERE id IN (${held}) RETURNING id`]
  const values = [JSON.stringify(ids), Date.now()]
  const results = await env.ACCOUNTS.batch<{ id: string }>(
    steps.map((sql) => env.ACCOUNTS.prepare(sql).bind(...values)),
  )
  const released = listIds(results.at(-1))
  if (!billed) await sendEvents(env, released)
  return released
}

/**
 * Takes the account's open event, which is made if there is none. It counts as doubtful from here on, in case we
 * crash. Its charges become `sending`, so that an annulment refunds them as credit instead of cancelling them.
 */
async function lease(env: Env<'ACCOUNTS'>, accountId: string, now: number): Promise<MeterEvent | undefined> {
  const steps = [
    `INSERT INTO meter_events (id, account_id, charges, amount, created_at)
     SELECT min(id), ?1, json_group_array(id), sum(price), ?2 FROM (${WAITING_CHARGES} LIMIT ${CHARGES_PER_EVENT})
     WHERE NOT EXISTS (${OPEN_EVENT}) HAVING count(*) > 0`,
    `UPDATE ledger SET event = 'sending' WHERE id IN (${selectCharges(OPEN_EVENT)}) AND +event = 'pending'`,
    `UPDATE meter_events SET leased_until = ?2 + ${LEASE}, doubtful_since = coalesce(doubtful_since, ?2)
     WHERE id = (${OPEN_EVENT}) AND leased_until <= ?2 RETURNING ${COLUMNS}`,
  ]
  const results = await env.ACCOUNTS.batch<MeterEvent>(
    steps.map((sql) => env.ACCOUNTS.prepare(sql).bind(accountId, now)),
  )
  return results.at(-1)?.results[0]
}

async function send(env: Env, { id, accountId, amount, customer }: MeterEvent): Promise<MeterResult> {
  if (!customer) {
    log('metering.no_stripe_customer', { account: accountId })
    return 'rejected'
  }
  // It has no timestamp: a late event would otherwise fall into a period whose invoice is already closed.
  const payload = { stripe_customer_id: customer, value: String(amount / CENT) }
  const event = { event_name: getMeterEventName(env), identifier: id, payload }
  const reply = await askStripe(env, z.object({ event_name: z.string() }), (stripe) =>
    stripe.billing.meterEvents.create(event, { maxNetworkRetries: 0 }),
  )
  // Stripe answers a repeated identifier with an error that has no code.
  return reply.ok || /already exists with identifier/i.test(reply.message) ? 'billed' : reply.kind
}

/** The statements that end the events whose ids `events` selects. */
function closeEvents(events: string): string[] {
  return [
    `UPDATE ledger SET event = 'delivered' WHERE id IN (${selectCharges(events)})`,
    `DELETE FROM meter_events WHERE id IN (${events}) RETURNING id`,
  ]
}

function listIds(result: D1Result<{ id: string }> | undefined): string[] {
  return result?.results.map(({ id }) => id) ?? []
}
