import * as z from 'zod'
import { possibleMatchesSchema } from '../../corpus/kinds/victim-posts.ts'
import type { Severity } from '../../platform/severity.ts'
import { breachSchema } from '../../providers/breach.ts'
import { type Finding, onDay, rankFindings, readTime } from '../finding.ts'
import { rateBreach } from '../identity/breach-findings.ts'
import { adviseOnSignal } from './advice.ts'
import { type Factor, factorSchema, LEVELS } from './scoring.ts'
import { weights } from './weights.ts'

export const vendorSchema = z.object({
  domain: z.string(),
  breach_count: z.int().nullable(),
  breached_accounts: z.number().nullable(),
  breach_names: z.array(z.string()),
  breaches: z.array(breachSchema).optional(),
  infostealer_found: z.boolean().nullable(),
  infostealer_count: z.int().nullable(),
  infected_employees: z.int().nullable(),
  on_victim_list: z.boolean().nullable().optional(),
  dark_web_score: z.int().nullable(),
  risk_level: z.enum(LEVELS),
  risk_factors: z.array(z.string()),
  factors: z.array(factorSchema).optional().describe('The same as `risk_factors`, each with the name of its signal.'),
  possible_matches: possibleMatchesSchema,
  recommendation: z.string(),
  degraded: z.boolean(),
})
export type Vendor = z.infer<typeof vendorSchema>

/** One for each breach of a vendor, and one for each of its other signals. */
export function listVendorFindings(vendors: Vendor[]): Finding[] {
  return rankFindings(
    vendors.flatMap((vendor) =>
      listOwn(vendor).map((finding) => ({
        ...finding,
        key: `${vendor.domain} ${finding.key}`,
        title: vendors.length > 1 ? `${vendor.domain}: ${finding.title}` : finding.title,
        evidence: { domain: vendor.domain, ...finding.evidence },
      })),
    ),
  )
}

function listOwn(vendor: Vendor): Finding[] {
  const { factors, breaches = [], on_victim_list: isListed = null } = vendor
  if (!factors) return summariseStored(vendor)
  const ofBreaches = breaches.map((breach): Finding => {
    const { name, breach_date, data_classes } = breach
    const occurredAt = readTime(breach_date)
    return {
      key: `breach ${name.toLowerCase()}`,
      severity: rateBreach(breach),
      title: `The site was breached${onDay(occurredAt)} (${name})`,
      action: adviseOnSignal('breach_history', isListed),
      evidence: { name, breach_date, data_classes: data_classes.toSorted() },
      occurredAt,
    }
  })
  const ofSignals = factors
    .filter(({ signal }) => signal !== 'breach_history')
    .map((factor): Finding => {
      const { signal, detail } = factor
      return {
        key: signal === 'ransomware_listing' && !isListed ? 'possible_listing' : signal,
        severity: rateFactor(factor, vendor),
        title: detail.replace(/\.$/, ''),
        action: adviseOnSignal(signal, isListed),
        evidence: { signal },
      }
    })
  return [...ofBreaches, ...ofSignals]
}

/** A factor's weight falls with its age. */
function rateFactor({ signal, weight }: Factor, { on_victim_list, infected_employees }: Vendor): Severity {
  if (signal === 'ransomware_listing') {
    if (!on_victim_list) return 'MEDIUM'
    return weight === weights.vendor.ransomware_listing ? 'CRITICAL' : 'HIGH'
  }
  if (signal !== 'stealer_hits') return 'HIGH'
  if (!infected_employees) return 'LOW'
  return weight >= weights.vendor.stealer_hits / 2 ? 'HIGH' : 'MEDIUM'
}

/** An answer that was stored before `factors` existed names no signals. */
function summariseStored({ risk_level, risk_factors, recommendation }: Vendor): Finding[] {
  if (risk_factors.length === 0) return []
  const severity = risk_level === 'CRITICAL' || risk_level === 'HIGH' ? risk_level : 'MEDIUM'
  return [{ key: 'risk', severity, title: risk_factors.join(' '), action: recommendation, evidence: {} }]
}
