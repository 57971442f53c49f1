import * as z from 'zod'
import { splitDomain } from '../../identifiers/domain.ts'
import { domainField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { type Severity, severitySchema } from '../../platform/severity.ts'
import { DAY, leaveTime, SECOND, toIso } from '../../platform/time.ts'
import { type Certificate, searchCertSpotter, searchCrtSh } from '../../providers/certificate-logs.ts'
import type { ProviderContext } from '../../providers/provider.ts'
import { assess, NoVerdict } from '../../verdicts/coverage.ts'
import { mapReading, partial, type Reading, unanswered } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'
import { BY_DOMAIN, type Finding, onDay, readTime } from '../finding.ts'

/** crt.sh is reported to take 25 seconds over a query. */
const DEADLINE = 30 * SECOND
/** The part of the check's time that Cert Spotter may not use, so that the fallback gets its turn. */
const FALLBACK_TIME = 20 * SECOND
/** The longest life that the CA/Browser Forum allows from 2029. Automated issuers already offer 45 days, and 6. */
const SHORT_LIFE_DAYS = 47
const LAG = 'may lag by weeks, and so lack a newer certificate'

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
  sources: { essential: [['certspotter', 'crtsh']] },
  failures: [502],
  deadlineMs: DEADLINE,
  findings: listFindings,
  watch: BY_DOMAIN,
  async run({ domain }, context) {
    const spotted = await askCertSpotter(
      { ...context, egress: context.egress.until(leaveTime(context.deadline, FALLBACK_TIME)) },
      domain,
    )
    const reading = spotted.ok && spotted.value.some(isValid) ? spotted : await askCrtSh(context, domain, spotted.ok)
    if (!reading.ok) throw new NoVerdict([spotted.ok ? withoutHistory : spotted, reading])

    const data = { domain, ...judge(reading.value) }
    const flagged = data.risk_level !== null && data.risk_level !== 'LOW'
    // A lagging log can hide a renewal, but cannot invent a certificate with time left.
    const isConfirmed = reading === spotted || data.risk_level === 'LOW' || (spotted.ok && data.expires_at === null)
    if (!isConfirmed) data.recommendation += ` This rests on crt.sh alone, whose log ${LAG}: check the server itself.`
    const restsOn = [isConfirmed ? reading : partial(reading, LAG)]
    return { ...assess({ restsOn, enrichedBy: [spotted], flagged }), inconclusive: !data.cert_found, data }
  },
})

/** A certificate keeps its key as its end draws near, and its successor has another. */
function listFindings({ risk_level, expires_at, issued_at, recommendation }: z.infer<typeof output>): Finding[] {
  if (risk_level === null || risk_level === 'LOW') return []
  return [
    {
      key: expires_at ? `expires${onDay(readTime(expires_at))}` : 'expired',
      severity: risk_level,
      title: expires_at ? `The certificate expires${onDay(readTime(expires_at))}` : 'No logged certificate is valid',
      action: recommendation,
      evidence: { expires_at, issued_at },
    },
  ]
}

const withoutHistory = unanswered(
  'certspotter',
  'failed',
  'lists no unexpired certificate, and cannot tell whether there ever was one',
)

async function askCertSpotter(context: ProviderContext, domain: string): Promise<Reading<Certificate[]>> {
  const bare = keepOwn(await searchCertSpotter(context, domain), domain)
  return !bare.ok || bare.value.some(isValid)
    ? bare
    : keepOwn(await searchCertSpotter(context, `www.${domain}`), domain)
}

/** The whole history comes last, because for a large domain it times out or is cut short. */
async function askCrtSh(
  context: ProviderContext,
  domain: string,
  historyOnly: boolean,
): Promise<Reading<Certificate[]>> {
  const search = async (identity: string, unexpiredOnly: boolean) =>
    keepOwn(await searchCrtSh(context, identity, { unexpiredOnly, timeoutMs: DEADLINE }), domain)
  for (const identity of historyOnly ? [] : [domain, ...listParent(domain)]) {
    const unexpired = await search(identity, true)
    if (!unexpired.ok || unexpired.value.some(isValid)) return unexpired
  }
  return search(domain, false)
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
    recommendation: risk
      ? (explainShortLife(current) ?? risk.advice)
      : 'The certificate has more than 30 days left. Nothing needs doing.',
  }
}

/** Such a certificate is within the thresholds for much of its life. Clients renew it while a third or more is left. */
function explainShortLife({ notBefore, notAfter }: Certificate): string | null {
  const life = notAfter - notBefore
  const days = Math.round(life / DAY)
  if (days > SHORT_LIFE_DAYS) return null
  const advice =
    notAfter - Date.now() < life / 4
      ? 'It should have been renewed by now: check that automatic renewal works.'
      : 'This much time left is normal, as long as it is renewed automatically.'
  return `The certificate is short-lived by design, with a life of ${days} ${days === 1 ? 'day' : 'days'}. ${advice}`
}
