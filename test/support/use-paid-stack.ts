import { afterAll, beforeAll, beforeEach } from 'vitest'
import { encodeHeader } from '../../shared/billing/x402/payment.ts'
import type { Settings } from '../../shared/platform/settings.ts'
import { cast } from '../../simulator/cast.ts'
import { type Chains, FACILITATOR, startChains } from '../../simulator/chains/facilitator.ts'
import { useStack } from './use-stack.ts'

/** What infostealer costs per call, in the token's units. */
export const PRICE = 150_000
export const PATH = '/v1/payg/infostealer'

/** One stack for the enclosing file, paid on the local chains through the official facilitator. */
export function usePaidStack(settings: Settings = {}) {
  const chains = {} as Chains
  beforeAll(async () => void Object.assign(chains, await startChains()))
  afterAll(() => chains.stop?.())
  const stack = useStack(() => ({ settings: { ...chains.settings, ...settings } }))
  beforeEach(() => chains.serveBehind(stack.simulator))

  return {
    stack,
    chains,
    /** Sends a signed payment, or a header's text. */
    send(payment: any, body: unknown = { email: cast.exposedEmail }, path = PATH) {
      const name = payment.x402Version === 1 ? 'x-payment' : 'payment-signature'
      const header = typeof payment === 'string' ? payment : encodeHeader(payment)
      // Without the cache, the provider's log shows each time that the work was done.
      return stack.post(path, body, { [name]: header, 'cache-control': 'no-cache' })
    },
    asked: (endpoint: string) => stack.simulator.seen().filter(({ url }) => url.href.endsWith(FACILITATOR + endpoint)),
    countLookups: () => stack.simulator.seen('hudsonrock').length,
    getLedger: () => stack.query('ACCOUNTS', 'SELECT * FROM ledger ORDER BY seq'),
    getLatestPayment: async () => (await stack.query('ACCOUNTS', 'SELECT * FROM payments ORDER BY created_at DESC'))[0],
  }
}

/** The balances after so many paid calls. */
export function afterPaying({ payer, payee }: { payer: number; payee: number }, calls = 1) {
  return { payer: payer - calls * PRICE, payee: payee + calls * PRICE }
}
