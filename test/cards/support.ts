import { expect } from 'vitest'
import { stripe } from '../../simulator/providers/stripe.ts'
import { deliver, pay } from '../../simulator/stripe/events.ts'
import type { Event } from '../../simulator/stripe/state.ts'
import type { Customer, Stack } from '../support/stack.ts'

/** Plays Stripe's side by hand, so that a test chooses when its events arrive. */
export function driveStripe(stack: Stack) {
  const getState = () => stack.simulator.state(stripe)

  /** Opens Checkout for an amount in dollars or for a plan, and returns the session's id. */
  async function open(customer: Customer, what: number | string): Promise<string> {
    const { status, body } = await (typeof what === 'number'
      ? customer.post('/v1/account/topup', { amount_usd: what })
      : customer.post('/v1/account/subscribe', { plan: what }))
    expect(status, body.error).toBe(200)
    return body.data.checkout_url.split('/').at(-1)
  }

  /** Pays, and holds back the events. */
  async function buy(customer: Customer, what: number | string) {
    const events = pay(getState(), await open(customer, what))
    return { events, session: events.at(-1)?.data.object as any }
  }

  async function send(...events: Event[]) {
    for (const event of events) expect(await deliver(getState(), event), event.type).toBe(200)
  }

  async function complete(customer: Customer, what: number | string) {
    const { events, session } = await buy(customer, what)
    await send(...events)
    return session
  }

  return { getState, open, buy, send, complete }
}
