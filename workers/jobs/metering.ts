import { waitUntil } from 'cloudflare:workers'
import { sendEvents } from '../../shared/billing/metering.ts'
import { billCard } from '../../shared/billing/stripe/meter.ts'
import type { Env } from '../../shared/platform/env.ts'
import { logError } from '../../shared/platform/log.ts'

interface CardCharge {
  id: string
  accountId: string
}

/** The accounts of one message that are billed now. An invocation has six connections, so the rest are queued again. */
const CARDS_AT_ONCE = 6

const UNDELIVERED = `id IN (SELECT value FROM json_each(?)) AND +event IN ('pending', 'sending')`
const IS_FOR_STRIPE = `cover IS 'card' AND kind = 'charge'`

/**
 * Only the first delivery of an event changes anything, and the schema's trigger then adds it to daily usage. A charge
 * to a card is delivered once Stripe has it; while Stripe is out of order, the minute's `resendEvents` brings it back.
 */
export async function deliverEvents(env: Env<'ACCOUNTS' | 'JOBS'>, ids: string[]): Promise<void> {
  const steps = [
    `UPDATE ledger SET event = 'delivered' WHERE ${UNDELIVERED} AND NOT (${IS_FOR_STRIPE})`,
    `SELECT id, account_id AS accountId FROM ledger WHERE ${UNDELIVERED} GROUP BY +account_id`,
  ]
  const [, left] = await env.ACCOUNTS.batch<CardCharge>(
    steps.map((sql) => env.ACCOUNTS.prepare(sql).bind(JSON.stringify(ids))),
  )
  // A slow Stripe must not hold up the queue, which also carries alerts.
  waitUntil(billCards(env, left?.results ?? []).catch((error) => logError('metering.billing_failed', error)))
}

async function billCards(env: Env<'ACCOUNTS' | 'JOBS'>, cards: CardCharge[]): Promise<void> {
  const isStripeUp = await Promise.all(cards.slice(0, CARDS_AT_ONCE).map(({ accountId }) => billCard(env, accountId)))
  // One charge of an account stands for all of them.
  const later = cards.slice(CARDS_AT_ONCE).map(({ id }) => id)
  if (!isStripeUp.includes(false)) await sendEvents(env, later)
}
