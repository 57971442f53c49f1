import type { Payee } from '../../shared/billing/x402/networks.ts'
import { canSellOn, type Product } from '../../shared/calls/x402/offers.ts'
import { getAvailability } from '../../shared/checks/availability.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import type { Check, CheckWith } from '../../shared/checks/check.ts'
import { getPaygPrice } from '../../shared/checks/run-check.ts'
import { getHoldings, HOLDINGS } from '../../shared/corpus/holdings.ts'
import type { Env } from '../../shared/platform/env.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import type { Micros } from '../../shared/platform/money.ts'
import type { Bound } from './bindings.ts'

export interface PricedCheck {
  check: CheckWith<Bound>
  price: Micros
  path: string
}

export const pricedChecks: PricedCheck[] = catalogue.flatMap((check) => {
  const price = getPaygPrice(check)
  return price === null ? [] : [{ check, price, path: `/v1/payg/${check.name}` }]
})

export function toProduct({ check, price, path }: PricedCheck, origin: string, payees: Payee[]): Product {
  return { check, price, url: origin + path, payees: payees.filter((payee) => canSellOn(check, payee)) }
}

/** Refuses as the check itself would, so that nobody is asked to pay for what this deployment cannot answer. */
export async function requireAvailable(env: Env<'CORPUS'>, check: Check): Promise<void> {
  if (getAvailability(check, env, new Set()).available) return
  const { available, needs } = getAvailability(check, env, await getHoldings(env))
  if (available) return
  const isCorpusAtFault = getAvailability(check, env, new Set(HOLDINGS)).available
  throw new Refusal('not_configured', `No verdict: ${check.name} needs ${needs.join('; ')}. A retry cannot help.`, {
    status: isCorpusAtFault ? 500 : 502,
  })
}
