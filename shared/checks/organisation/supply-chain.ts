import * as z from 'zod'
import { getEmailDomain } from '../../identifiers/email.ts'
import { domainField, emailField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { getSiteBreaches } from '../../providers/hibp.ts'
import { getDomainInfections } from '../../providers/hudson-rock.ts'
import { assess, type Evidence, getCoverage, mergeEvidence } from '../../verdicts/coverage.ts'
import { valueOrNull } from '../../verdicts/reading.ts'
import { type CheckContext, type CheckSources, defineCheck } from '../check.ts'
import { recommend } from './advice.ts'
import {
  judgeBreaches,
  judgeInfections,
  readRansomwareListing,
  readStolenCredentials,
  readStolenSessions,
} from './domain-signals.ts'
import { toEvidence } from './profile.ts'
import { byLevel, explain, LEVELS, listFactors, rate } from './scoring.ts'
import { listVendorFindings, type Vendor, vendorSchema } from './vendor-findings.ts'
import { weights } from './weights.ts'

const MOST_VENDORS = 10

const sources: CheckSources = {
  restsOn: ['hibp-catalogue', 'hudsonrock'],
  enrichedBy: ['victims', 'sessions', 'machine_credentials'],
}

function listDomains(input: { vendor_domains?: string[] | null; vendor_emails?: string[] | null }): string[] {
  return [...new Set([...(input.vendor_domains ?? []), ...(input.vendor_emails ?? []).map(getEmailDomain)])]
}

export const supplyChain = defineCheck({
  name: 'supply-chain',
  family: 'organisation',
  summary: 'Scores up to 10 vendors by their breaches, infostealer infections and stolen records.',
  description:
    'An email address stands for its domain. Results come worst first, and a vendor that could not be checked ranks above a clean one.',
  price: usd(0.1),
  input: z
    .object({
      vendor_domains: z.array(domainField).max(MOST_VENDORS).nullish(),
      vendor_emails: z.array(emailField).max(MOST_VENDORS).nullish(),
    })
    .refine(
      (input) => input.vendor_domains?.length || input.vendor_emails?.length,
      'needs vendor_domains or vendor_emails',
    )
    .refine((input) => listDomains(input).length <= MOST_VENDORS, {
      error: `may name at most ${MOST_VENDORS} domains in vendor_domains and vendor_emails together`,
      when: ({ issues }) => issues.length === 0,
    }),
  output: z.object({
    domains_checked: z.int(),
    highest_risk: z.enum(LEVELS),
    critical_vendors: z.array(z.string()),
    high_risk_vendors: z.array(z.string()),
    results: z.array(vendorSchema),
  }),
  example: { vendor_domains: ['example.com', 'example.org'] },
  sources,
  findings: ({ results }) => listVendorFindings(results),
  watch: { subject: 'domain', toRequest: (domain) => ({ vendor_domains: [domain] }) },
  async run(input, context) {
    const scored = await Promise.all(listDomains(input).map((domain) => scoreVendor(context, domain)))
    const results = scored
      .map(({ vendor }) => vendor)
      .sort((a, b) => byLevel(a.risk_level, b.risk_level) || (b.dark_web_score ?? 0) - (a.dark_web_score ?? 0))
    const at = (level: string) => results.filter((vendor) => vendor.risk_level === level).map((vendor) => vendor.domain)
    return {
      ...assess(mergeEvidence(scored.map(({ evidence }) => evidence))),
      hasCompleteItem: results.some((vendor) => !vendor.degraded),
      data: {
        domains_checked: results.length,
        highest_risk: results[0]?.risk_level ?? 'UNKNOWN',
        critical_vendors: at('CRITICAL'),
        high_risk_vendors: at('HIGH'),
        results,
      },
    }
  },
})

async function scoreVendor(context: CheckContext, domain: string): Promise<{ vendor: Vendor; evidence: Evidence }> {
  const [breachReading, infectionReading, listing, sessions, credentials] = await Promise.all([
    getSiteBreaches(context, domain),
    getDomainInfections(context, domain),
    readRansomwareListing(context.env, domain),
    readStolenSessions(context.env, domain),
    readStolenCredentials(context.env, domain),
  ])
  const signals = {
    breach_history: judgeBreaches(breachReading),
    stealer_hits: judgeInfections(infectionReading),
    ransomware_listing: listing,
    stolen_sessions: sessions,
    stolen_credentials: credentials,
  }
  const evidence = toEvidence(Object.values(signals), sources)
  const { degraded } = getCoverage(evidence)
  const rating = rate(listFactors(weights.vendor, signals), degraded)
  const breaches = valueOrNull(breachReading)
  const infections = valueOrNull(infectionReading)
  const vendor: Vendor = {
    domain,
    breach_count: breaches?.length ?? null,
    breached_accounts: breaches?.reduce((sum, breach) => sum + breach.accounts, 0) ?? null,
    breach_names: breaches?.map((breach) => breach.name) ?? [],
    breaches: breaches?.map(({ accounts: _, ...breach }) => breach) ?? [],
    infostealer_found: infections && infections.total > 0,
    infostealer_count: infections?.total ?? null,
    infected_employees: infections?.employees ?? null,
    on_victim_list: listing.isListed,
    dark_web_score: rating.score,
    risk_level: rating.score === 0 ? 'CLEAN' : rating.level,
    risk_factors: explain(rating.factors),
    factors: rating.factors,
    possible_matches: listing.possibleMatches,
    recommendation: recommend(rating, degraded, listing),
    degraded,
  }
  return { vendor, evidence }
}
