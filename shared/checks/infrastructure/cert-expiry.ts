import * as z from 'zod'
import { splitDomain } from '../../identifiers/domain.ts'
import { domainField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { type Severity, severitySchema } from '../../platform/severity.ts'
import { DAY, leaveTime, SECOND, toIso } from '../../platform/time.ts'
import { type Certificate, searchCertSpotter, searchCrtSh } from '../../providers/certificate-logs.ts'
import type { ProviderContext } from '../../providers/provider.ts'
import { assess, NoVerdict } from '../../verdicts/coverage.ts'
import { mapReading, type Reading, unanswered } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'

/** The part of the check's time that crt.sh may not use, so that the fallback gets its turn. */
const FALLBACK_TIME = 10 * SECOND

const RISKS: { withinDays: number; level: Severity; advice: string }[] = [
  { withinDays: 7, level: 'CRITICAL', advice: 'Renew the certificate now: it expires within a week.' },
  { withinDays: 14, level: 'HIGH', advice: 'Renew the certificate this week, and check why it was not renewed yet.' },
  {
    withinDays: 30,
    level: 'MEDIUM',
    advice: 'The certificate expires within 30 days. Confirm that renewal is set up.',
  },
]

const output = z.object({
  domain: z.string(),
  cert_found: z.boolean(),
  expires_at: z.string().nullable(),
  days_remaining: z.int().nullable(),
  risk_level: severitySchema.nullable(),
  issued_at: z.string().nullable(),
  recommendation: z.string(),
})

export const certExpiry = defineCheck({
  name: 'cert-expiry',
  family: 'infrastructure',
  summary: "Reports the days left on a domain's certificate, from the Certificate Transparency logs.",
  description:
    'It judges the valid certificate that was issued last, which is the one most likely deployed; the server itself ' +
    'is not contacted. `cert_found` with `days_remaining: null` means that every logged certificate has expired.',
  price: usd(0.05),
  input: z.object({ domain: domainField }),
  output,
  example: { domain: 'example.com' },
  sources: { essential: [['crtsh', 'certspotter']] },
  failures: [502],
  async run({ domain }, context) {
    const logged = await askCrtSh(
      { ...context, egress: context.egress.until(leaveTime(context.deadline, FALLBACK_TIME)) },
      domain,
    )
    const failed = logged.ok ? [] : [logged]
    const reading = logged.ok ? logged : await askCertSpotter(context, domain)
    if (!reading.ok) throw new NoVerdict([...failed, reading])

    const data = { domain, ...judge(reading.value) }
    const flagged = data.risk_level !== null && data.risk_level !== 'LOW'
    return { ...assess({ restsOn: [reading], enrichedBy: failed, flagged }), inconclusive: !data.cert_found, data }
  },
})

/** The whole history comes last, because for a large domain it times out or is cut short without notice. */
async function askCrtSh(context: ProviderContext, domain: string): Promise<Reading<Certificate[]>> {
  for (const identity of [domain, ...listParent(domain)]) {
    const unexpired = keepOwn(await searchCrtSh(context, identity, { unexpiredOnly: true }), domain)
    if (!unexpired.ok || unexpired.value.some(isValid)) return unexpired
  }
  return keepOwn(await searchCrtSh(context, domain), domain)
}

async function askCertSpotter(context: ProviderContext, domain: string): Promise<Reading<Certificate[]>> {
  const reading = keepOwn(await searchCertSpotter(context, domain), domain)
  if (!reading.ok || reading.value.length > 0) return reading
  return unanswered(
    'certspotter',
    'failed',
    'lists no unexpired certificate, and cannot tell whether there ever was one',
  )
}

/** A subdomain may be served under its parent's wildcard. */
function listParent(domain: string): string[] {
  return splitDomain(domain, { privateSuffixes: true })?.subdomain ? [domain.slice(domain.indexOf('.') + 1)] : []
}

/** `www.` is stripped from the request, so a certificate that covers only that name counts too. */
function keepOwn(reading: Reading<Certificate[]>, domain: string): Reading<Certificate[]> {
  const own = [domain, `www.${domain}`, `*.${domain}`, ...listParent(domain).map((parent) => `*.${parent}`)]
  return mapReading(reading, (all) => all.filter(({ names }) => names.some((name) => own.includes(name))))
}

function isValid({ notBefore, notAfter }: Certificate): boolean {
  return notBefore <= Date.now() && Date.now() < notAfter
}

function judge(certificates: Certificate[]): Omit<z.infer<typeof output>, 'domain'> {
  const [current] = certificates.filter(isValid).sort((a, b) => b.notBefore - a.notBefore || b.notAfter - a.notAfter)
  if (!current) {
    const cert_found = certificates.length > 0
    const recommendation = cert_found
      ? 'No logged certificate is valid now. Issue a new one if the domain is still in use.'
      : 'No certificate was ever logged for this domain. Issue one if it serves HTTPS.'
    const risk_level = cert_found ? 'CRITICAL' : null
    return { cert_found, expires_at: null, days_remaining: null, risk_level, issued_at: null, recommendation }
  }
  const days = Math.floor((current.notAfter - Date.now()) / DAY)
  const risk = RISKS.find(({ withinDays }) => days <= withinDays)
  return {
    cert_found: true,
    expires_at: toIso(current.notAfter),
    days_remaining: days,
    risk_level: risk?.level ?? 'LOW',
    issued_at: toIso(current.notBefore),
    recommendation: risk?.advice ?? 'The certificate has more than 30 days left. Nothing needs doing.',
  }
}
