import { getFeePayers } from '../../billing/x402/fee-payers.ts'
import type { Payee } from '../../billing/x402/networks.ts'
import { type Payment, PaymentRefused } from '../../billing/x402/payment.ts'
import type { Check } from '../../checks/check.ts'
import { getDeadlineMs, getLongestRunMs } from '../../checks/run-check.ts'
import { Refusal } from '../../platform/errors.ts'
import type { Micros } from '../../platform/money.ts'
import { SECOND } from '../../platform/time.ts'
import type { FacilitatorRequest, PaymentContext } from '../../providers/facilitator.ts'
import { getBazaar } from './bazaar.ts'

/** A check on sale at one address. */
export interface Product {
  check: Check
  price: Micros
  url: string
  payees: Payee[]
}

/** A payment on Solana dies with its blockhash, after 60 to 90 seconds. */
const LONGEST_ON_SOLANA = 40 * SECOND
/** Beyond the check itself: time to verify, to settle, and to settle again after an unknown outcome. */
const PAYING_SECONDS = 180
/** A facilitator settles nothing that is about to expire. */
const SETTLING_MARGIN = 10 * SECOND

export function canSellOn(check: Check, { network }: Payee): boolean {
  return network.chain === 'evm' || getDeadlineMs(check) <= LONGEST_ON_SOLANA
}

export function describeResource({ check, url }: Product): { url: string; description: string; mimeType: string } {
  return { url, description: check.summary, mimeType: 'application/json' }
}

/** The v2 requirements, one per network. Solana is left out while the facilitator names no fee payer. */
export async function listRequirements(context: PaymentContext, product: Product): Promise<object[]> {
  const offers = await Promise.all(product.payees.map((payee) => getRequirements(context, product, payee)))
  return offers.filter((offer) => offer !== null)
}

export function listV1Requirements(product: Product): object[] {
  return product.payees.filter(({ network }) => network.v1Name).map((payee) => getV1Requirements(product, payee))
}

export function noFeePayer(): Refusal {
  return new Refusal('source_unavailable', 'The x402 facilitator names no fee payer for Solana. A retry may help.')
}

/** What to ask the facilitator. Of all that the client sent, only the signed payload is passed on. */
export async function matchPayment(
  context: PaymentContext,
  product: Product,
  payment: Payment,
): Promise<FacilitatorRequest> {
  const { version: x402Version, network, payload, transfer } = payment
  const payee = product.payees.find((one) => one.network === network)
  if (!payee) throw new PaymentRefused("The payment's network is not one that this route accepts.")
  checkTerms(product, payee, payment)
  if (x402Version === 1) {
    const paymentPayload = { x402Version, scheme: 'exact', network: network.v1Name, payload }
    return { x402Version, paymentPayload, paymentRequirements: getV1Requirements(product, payee) }
  }
  const accepted = await getRequirements(context, product, payee, transfer.chain === 'solana' ? transfer.feePayer : '')
  if (!accepted) throw noFeePayer()
  const listing = { resource: describeResource(product), extensions: { bazaar: getBazaar(product.check) } }
  return { x402Version, paymentPayload: { x402Version, accepted, payload, ...listing }, paymentRequirements: accepted }
}

function checkTerms({ check, price }: Product, { network, payTo }: Payee, { accepted, transfer }: Payment): void {
  const signed = transfer.chain === 'evm' ? transfer : undefined
  const fold = (text: string) => (signed ? text.toLowerCase() : text)
  const terms: [string, string, ...(string | undefined)[]][] = [
    ['amount', String(price), accepted?.amount, signed?.value],
    ['asset', network.asset, accepted?.asset],
    ['payee', payTo, accepted?.payTo, signed?.to],
  ]
  for (const [name, wanted, ...given] of terms) {
    if (given.some((value) => value !== undefined && fold(value) !== fold(wanted)))
      throw new PaymentRefused(`The payment's ${name} must be ${wanted}.`)
  }
  if (signed && Number(signed.validBefore) * SECOND < Date.now() + getDeadlineMs(check) + SETTLING_MARGIN)
    throw new PaymentRefused('The payment has expired, or would before the check could end.')
}

function getSharedTerms({ check }: Product, { network, payTo }: Payee) {
  const maxTimeoutSeconds = Math.ceil(getLongestRunMs(check) / SECOND) + PAYING_SECONDS
  return { scheme: 'exact', asset: network.asset, payTo, maxTimeoutSeconds, extra: network.domain }
}

/** A facilitator may name another of its fee payers each time it is asked, so `chosen` stands if it is one of them. */
async function getRequirements(context: PaymentContext, product: Product, payee: Payee, chosen = '') {
  const { network } = payee
  const requirements = { ...getSharedTerms(product, payee), network: network.id, amount: String(product.price) }
  if (network.chain === 'evm') return requirements
  const feePayers = await getFeePayers(context, network)
  const feePayer = feePayers.includes(chosen) ? chosen : feePayers[0]
  return feePayer ? { ...requirements, extra: { feePayer } } : null
}

function getV1Requirements(product: Product, payee: Payee): object {
  const { url, ...about } = describeResource(product)
  return {
    ...getSharedTerms(product, payee),
    network: payee.network.v1Name,
    maxAmountRequired: String(product.price),
    resource: url,
    ...about,
    outputSchema: { input: { ...getBazaar(product.check).info.input, discoverable: true } },
  }
}
