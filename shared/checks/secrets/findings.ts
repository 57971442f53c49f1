import * as z from 'zod'
import { LLM_PROVIDERS } from '../../engines/secrets/rule.ts'
import { domainField } from '../../identifiers/fields.ts'
import { getTotal } from '../../platform/lists.ts'
import { getHighestSeverity, SEVERITIES, type Severity, severitySchema } from '../../platform/severity.ts'

/** What every finding of a secret says about its type. */
export const secretTypeShape = { type: z.string(), description: z.string(), severity: severitySchema }

export const llmProviderSchema = z.enum(LLM_PROVIDERS)

export const ROTATE = 'Revoke and replace each credential, most severe first, then check its logs for use by others.'

/** `domain`, `vendor_domains` or both, read as one list without repeats. */
export function domainsInput(
  mostVendors: number,
): z.ZodType<{ domains: string[] }, { domain?: string | null; vendor_domains?: string[] | null }> {
  return z
    .object({ domain: domainField.nullish(), vendor_domains: z.array(domainField).max(mostVendors).nullish() })
    .transform(({ domain, vendor_domains }) => ({
      domains: [...new Set([...(domain ? [domain] : []), ...(vendor_domains ?? [])])],
    }))
    .refine(({ domains }) => domains.length > 0, 'needs domain or vendor_domains')
}

export const summaryShape = {
  domains_checked: z.int(),
  found: z.boolean().nullable(),
  findings_count: z.int(),
  highest_severity: z.enum([...SEVERITIES, 'UNKNOWN']).nullable(),
  recommendation: z.string(),
}
type Summary = z.infer<z.ZodObject<typeof summaryShape>>

export function summarise(
  domains: string[],
  findings: { severity: Severity }[],
  degraded: boolean,
  advice: { found: string; clean: string },
): Summary {
  const counts = { domains_checked: domains.length, findings_count: getTotal(findings) }
  if (findings.length > 0) {
    return {
      ...counts,
      found: true,
      highest_severity: getHighestSeverity(findings),
      recommendation: `${ROTATE} ${advice.found}`,
    }
  }
  if (!degraded) return { ...counts, found: false, highest_severity: null, recommendation: advice.clean }
  const recommendation = 'No verdict: nothing was found, but not every source was read in full. See consulted.'
  return { ...counts, found: null, highest_severity: 'UNKNOWN', recommendation }
}
