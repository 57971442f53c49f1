import { isSharedHost } from '../../corpus/indicators/guard.ts'
import { findDomainsContaining, findIndicatorsUnder } from '../../corpus/indicators/match.ts'
import { findKevByVendor } from '../../corpus/kev.ts'
import { countUnder } from '../../corpus/kinds/by-domain.ts'
import type { PossibleMatch } from '../../corpus/kinds/victim-posts.ts'
import { findListings, isListed } from '../../corpus/kinds/victims.ts'
import { getBrand, isWithinDomain, splitDomain } from '../../identifiers/domain.ts'
import { countOf } from '../../platform/count-of.ts'
import type { Env } from '../../platform/env.ts'
import type { SiteBreach } from '../../providers/hibp.ts'
import type { DomainInfections } from '../../providers/hudson-rock.ts'
import { type Reading, valueOrNull } from '../../verdicts/reading.ts'
import { type Signal, toSignal } from './scoring.ts'
import { byAge, byCount } from './strength.ts'

/** Enough listings to earn a signal's whole weight. */
const PLENTY_LISTED = 10

export function judgeBreaches(reading: Reading<SiteBreach[]>): Signal {
  return toSignal(reading, (breaches) => {
    const latest = breaches
      .map((breach) => breach.breach_date)
      .sort()
      .at(-1)
    if (!latest) return null
    const accounts = breaches.reduce((sum, breach) => sum + breach.accounts, 0)
    return {
      strength: byAge(latest) * Math.max(byCount(breaches.length, 3), byCount(accounts, 1e6)),
      detail: `${countOf(breaches.length, 'breach', 'breaches')} of the site exposed ${countOf(accounts, 'account')}, the latest on ${latest}.`,
    }
  })
}

/** An infected customer's device opens one account, and an employee's opens the organisation. */
export function judgeInfections(reading: Reading<DomainInfections>): Signal {
  return toSignal(reading, ({ total, employees, last_employee_compromised: lastEmployee }) => {
    if (total + employees === 0) return null
    const others = Math.max(0, total - employees)
    return {
      strength: byCount(employees, 50) * byAge(lastEmployee) + 0.15 * byCount(others, 10_000),
      detail: `Infostealers infected the devices of ${countOf(employees, 'employee')} and ${countOf(others, 'customer or partner', 'customers or partners')}.`,
    }
  })
}

export interface ListingSignal extends Signal {
  /** Null where the list could not say, and where only a name matched. */
  isListed: boolean | null
  possibleMatches: PossibleMatch[]
}

/** A name may be another organisation's, so it earns half of what a domain does. */
const BY_NAME = 0.5

export async function readRansomwareListing(env: Env<'CORPUS'>, domain: string): Promise<ListingSignal> {
  const reading = await findListings(env, [domain])
  const { victims = [], possibleMatches = [] } = valueOrNull(reading)?.[0] ?? {}
  const signal = toSignal(reading, () => {
    const [listed, named] = [victims.at(-1), possibleMatches.at(-1)]
    if (listed) {
      const detail = `The ransomware group ${listed.group} listed ${listed.domain} on ${listed.discovered.slice(0, 10)}.`
      return { strength: byAge(listed.discovered), detail }
    }
    if (!named) return null
    const detail = `The ransomware group ${named.group} posted a victim of this name, without a domain, on ${named.discovered.slice(0, 10)}.`
    return { strength: BY_NAME * byAge(named.discovered), detail }
  })
  return { ...signal, isListed: isListed(reading), possibleMatches }
}

export async function readStolenSessions(env: Env<'CORPUS'>, domain: string): Promise<Signal> {
  return toSignal(await countUnder(env, 'sessions', [domain], 'liveAt', Date.now()), ([live = 0]) =>
    live > 0
      ? { strength: byCount(live, 20), detail: `Its addresses have ${countOf(live, 'live stolen session')}.` }
      : null,
  )
}

export async function readStolenCredentials(env: Env<'CORPUS'>, domain: string): Promise<Signal> {
  return toSignal(await countUnder(env, 'machine_credentials', [domain]), ([count = 0]) =>
    count > 0
      ? {
          strength: byCount(count, 5),
          detail: `Stealer logs hold ${countOf(count, 'API key or token', 'API keys or tokens')} of it.`,
        }
      : null,
  )
}

export async function readExploitedProducts(env: Env<'CORPUS'>, domain: string): Promise<Signal> {
  return toSignal(await findKevByVendor(env, getBrand(domain)), (entries) => {
    const [latest] = entries
    if (!latest) return null
    return {
      strength: byCount(entries.length, 20) * byAge(latest.date_added),
      detail: `Products of ${latest.vendor_project} have ${countOf(entries.length, 'exploited CVE')}, the latest ${latest.cve_id}.`,
    }
  })
}

export async function readCorpusMentions(env: Env<'CORPUS'>, domain: string): Promise<Signal> {
  return toSignal(
    await findIndicatorsUnder(env, [{ type: 'domain', value: domain }], PLENTY_LISTED),
    ([found = []]) => {
      // What strangers put on a shared host says nothing about the organisation that runs it.
      if (found.length === 0 || isSharedHost(domain)) return null
      return {
        strength: byCount(found.length, PLENTY_LISTED),
        detail: `The indicator corpus lists ${describeCount(found.length, 'host or URL', 'hosts or URLs')} of it.`,
      }
    },
  )
}

export async function readCorpusLookalikes(env: Env<'CORPUS'>, domain: string): Promise<Signal> {
  const brand = getBrand(domain)
  const own = splitDomain(domain)?.registrable ?? domain
  // "apple" is in "pineapple", so a short brand must be a word of its own.
  const pattern = new RegExp(brand.length < 7 ? `(^|[^a-z])${brand}([^a-z]|$)` : brand)
  return toSignal(await findDomainsContaining(env, brand.length >= 4 ? [brand] : [], 200), (listed) => {
    const found = listed
      .filter(({ value }) => pattern.test(value) && !isWithinDomain(value, own))
      .slice(0, PLENTY_LISTED)
    if (found.length === 0) return null
    const example = found.find((hit) => !hit.restricted)
    const detail = `The indicator corpus lists ${describeCount(found.length, 'domain', 'domains')} with its name${example ? `, such as ${example.value}` : ''}.`
    return { strength: byCount(found.length, PLENTY_LISTED), detail }
  })
}

function describeCount(count: number, singular: string, plural: string): string {
  return `${count < PLENTY_LISTED ? '' : 'at least '}${countOf(count, singular, plural)}`
}
