import { type Micros, usd } from '../platform/money.ts'

export const COVERS = ['plan', 'free', 'credits', 'card', 'owed', 'x402', 'none'] as const
export type Cover = (typeof COVERS)[number]

/** What an account can still spend. */
export interface Funds {
  planCalls: number
  freeCalls: number
  balance: Micros
  card: boolean
  /** How much more it may come to owe. */
  debtLeft: Micros
}

const DEAREST_FREE_CALL = usd(0.5)

/** Null when nothing covers the call. */
export function chooseCover(funds: Funds, price: Micros, mayOwe: boolean): Cover | null {
  if (price === 0) return 'none'
  if (funds.planCalls > 0) return 'plan'
  if (funds.freeCalls > 0 && price <= DEAREST_FREE_CALL) return 'free'
  if (funds.balance >= price) return 'credits'
  if (funds.card) return 'card'
  return mayOwe && funds.debtLeft >= price ? 'owed' : null
}

/** Takes a call out of the funds, or with `calls` of -1 puts it back. */
export function spend(funds: Funds, { cover, price }: { cover: Cover; price: Micros }, calls = 1): void {
  if (cover === 'plan') funds.planCalls -= calls
  if (cover === 'free') funds.freeCalls -= calls
  if (cover === 'credits') funds.balance -= calls * price
  if (cover === 'owed') funds.debtLeft -= calls * price
}

/** The money that a call costs its caller. */
export function getChargedAmount(cover: Cover, price: Micros): Micros {
  return cover === 'plan' || cover === 'free' ? 0 : price
}
