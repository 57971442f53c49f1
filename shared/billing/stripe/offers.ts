import { type Micros, usd } from '../../platform/money.ts'
import type { Settings } from '../../platform/settings.ts'

/** Stripe counts in cents. */
export const CENT: Micros = usd(0.01)

/** What can be subscribed to: two plans, and a card on file for the calls that nothing else covers. */
export const OFFER_NAMES = ['intel_499', 'intel_999', 'metered'] as const
export type OfferName = (typeof OFFER_NAMES)[number]

export interface Offer {
  title: string
  about: string
  monthlyPrice?: Micros
}

export const offers: Record<OfferName, Offer> = {
  intel_499: { title: 'Intelligence', about: '10,000 calls a month, TAXII and MISP feeds', monthlyPrice: usd(499) },
  intel_999: {
    title: 'Intelligence Unlimited',
    about: 'Unlimited calls, TAXII and MISP feeds',
    monthlyPrice: usd(999),
  },
  metered: { title: 'Card on file', about: 'Calls past your credits go on a monthly bill, at the listed prices' },
}

/** Without the webhook's secret a payment would be taken and never credited. */
export function takesCards(settings: Settings): boolean {
  return Boolean(settings.STRIPE_SECRET_KEY && settings.STRIPE_WEBHOOK_SECRET)
}

export function listOffers(settings: Settings): OfferName[] {
  return OFFER_NAMES.filter((name) => name !== 'metered' || settings.STRIPE_METERED_PRICE)
}

export function getMeterEventName(settings: Settings): string {
  return settings.STRIPE_METER_EVENT || 'redshank_usage'
}
