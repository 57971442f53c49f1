import * as z from 'zod'
import { getSiteBreaches } from '../../providers/hibp.ts'
import { getDomainInfections } from '../../providers/hudson-rock.ts'
import type { Evidence } from '../../verdicts/coverage.ts'
import type { CheckContext, CheckSources } from '../check.ts'
import {
  judgeBreaches,
  judgeInfections,
  type ListingSignal,
  readCorpusLookalikes,
  readCorpusMentions,
  readExploitedProducts,
  readRansomwareListing,
  readStolenSessions,
} from './domain-signals.ts'
import { type Factor, type Signal, sumPoints } from './scoring.ts'
import { dimensionSignals, type weights } from './weights.ts'

type SignalName = keyof typeof weights.organisation

/** All that is known of an organisation, by its domain. */
export type Profile = Record<SignalName, Signal> & { ransomware_listing: ListingSignal }

export const profileSources = {
  restsOn: ['hibp-catalogue', 'hudsonrock', 'victims', 'kev'],
  enrichedBy: ['sessions', 'indicators'],
} satisfies CheckSources

export async function readProfile(context: CheckContext, domain: string): Promise<Profile> {
  const { env } = context
  const [breaches, infections, listing, sessions, products, mentions, lookalikes] = await Promise.all([
    getSiteBreaches(context, domain),
    getDomainInfections(context, domain),
    readRansomwareListing(env, domain),
    readStolenSessions(env, domain),
    readExploitedProducts(env, domain),
    readCorpusMentions(env, domain),
    readCorpusLookalikes(env, domain),
  ])
  return {
    breach_history: judgeBreaches(breaches),
    stealer_hits: judgeInfections(infections),
    ransomware_listing: listing,
    stolen_sessions: sessions,
    exploited_products: products,
    corpus_mention: mentions,
    corpus_lookalikes: lookalikes,
  }
}

/** Sorts signals' readings into those that a check rests on and the rest. */
export function toEvidence(signals: Signal[], { restsOn = [] }: CheckSources): Evidence {
  const readings = signals.map((signal) => signal.reading)
  return {
    restsOn: readings.filter(({ source }) => restsOn.includes(source)),
    enrichedBy: readings.filter(({ source }) => !restsOn.includes(source)),
    flagged: signals.some((signal) => signal.finding),
  }
}

const dimension = z.int().nullable()

export const dimensionsSchema = z.object({
  breach_exposure: dimension,
  infostealer_density: dimension,
  ransomware_victim: dimension,
  session_exposure: dimension,
  cve_exposure: dimension,
  threat_actor_targeting: dimension,
})

export function scoreDimensions(profile: Profile, factors: Factor[]): z.infer<typeof dimensionsSchema> {
  const points = (names: SignalName[]) => {
    const found = sumPoints(factors.filter(({ signal }) => names.some((name) => name === signal)))
    return found > 0 || names.every((name) => profile[name].reading.status === 'ok') ? found : null
  }
  const scores = Object.entries(dimensionSignals).map(([name, signals]) => [name, points(signals)])
  return Object.fromEntries(scores)
}
