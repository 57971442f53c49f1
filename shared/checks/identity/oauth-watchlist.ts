import * as z from 'zod'
import { emailField } from '../../identifiers/fields.ts'
import { getTotal } from '../../platform/lists.ts'
import { usd } from '../../platform/money.ts'
import { bySeverity, getHighestSeverity, SEVERITIES, severitySchema } from '../../platform/severity.ts'
import type { Breach } from '../../providers/breach.ts'
import { BREACH_PROVIDERS, getEmailBreaches } from '../../providers/email-breaches.ts'
import { rememberReading } from '../../providers/remember-reading.ts'
import { assess, requireAnswer } from '../../verdicts/coverage.ts'
import { classify, describeFreshness, freshnessShape } from '../../verdicts/freshness.ts'
import { valueOrNull } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'
import { BY_EMAIL, type Finding, onDay, rankFindings, readTime } from '../finding.ts'
import { rateBreach } from './breach-findings.ts'
import { emailEntry } from './email-lookups.ts'
import { categorySeverity, findService, services } from './services.ts'
import { listSessionFindings, readSessions, type Session, sessionSchema } from './sessions.ts'

const matchedAppSchema = z.object({
  app: z.string(),
  source: z.literal('breach_history'),
  severity: severitySchema,
  breach_date: z.string(),
  data_classes: z.array(z.string()),
  revoke_url: z.string(),
})
type MatchedApp = z.infer<typeof matchedAppSchema>

export const oauthWatchlist = defineCheck({
  name: 'oauth-watchlist',
  family: 'identity',
  summary: "Finds breached apps that can hold OAuth grants to an address's accounts, and its stolen tokens.",
  description:
    'Without the session corpus the breach half is still returned, with `degraded: true`; `NONE` then speaks for that half alone.',
  price: usd(0.3),
  input: z.object({ email: emailField }),
  output: z.object({
    ...freshnessShape,
    email: z.string(),
    matched_count: z.int(),
    matched_apps: z.array(matchedAppSchema),
    stolen_token_count: z.int(),
    stolen_tokens: z.array(sessionSchema),
    highest_severity: z.enum([...SEVERITIES, 'NONE']),
    recommendation: z.string(),
  }),
  example: { email: 'pat@example.com' },
  sources: { essential: [BREACH_PROVIDERS], restsOn: ['sessions'] },
  failures: [429, 502],
  cacheEntry: ({ email }) => emailEntry('oauth-watchlist', email),
  findings: ({ matched_apps, stolen_tokens }) =>
    rankFindings([...matched_apps.map(toAppFinding), ...listSessionFindings(stolen_tokens)]),
  watch: BY_EMAIL,
  async run({ email }, context) {
    const stolen = await readSessions(context.env, email)
    // Without the sessions a miss is free, so it leaves the breach provider's budget to calls that are paid for.
    const { reading: history, observedAt } = await rememberReading(
      stolen.status === 'ok' ? context : { ...context, egress: context.egress.sparing() },
      emailEntry('oauth-watchlist', email),
      (own) => getEmailBreaches(own, email),
      (breaches) => matchApps(breaches).length > 0,
    )
    const apps = matchApps(requireAnswer(history).value)
    const tokens = valueOrNull(stolen) ?? []
    const coverage = assess({ restsOn: [history, stolen], flagged: apps.length + tokens.length > 0 })
    return {
      ...coverage,
      data: {
        ...describeFreshness('oauth-watchlist', classify(coverage), observedAt),
        email,
        matched_count: apps.length,
        matched_apps: apps,
        stolen_token_count: getTotal(tokens),
        stolen_tokens: tokens,
        highest_severity: getHighestSeverity([...apps, ...tokens]) ?? ('NONE' as const),
        recommendation: recommend(apps[0], tokens[0], coverage.degraded),
      },
    }
  },
})

/** By the breached site's domain, or by its name where the provider gives no domain. Most severe first. */
function matchApps(breaches: Breach[]): MatchedApp[] {
  const apps = breaches.flatMap(({ name, domain, breach_date, data_classes }) => {
    const service = domain ? findService(domain) : services.find((one) => one.name.toLowerCase() === name.toLowerCase())
    if (!service?.revokeUrl) return []
    const severity = categorySeverity[service.category]
    return {
      app: service.name,
      source: 'breach_history' as const,
      severity,
      breach_date,
      data_classes,
      revoke_url: service.revokeUrl,
    }
  })
  return apps.sort(bySeverity)
}

function adviseOnApp({ revoke_url }: MatchedApp): string {
  return `Review and revoke the connected apps at ${revoke_url}.`
}

/** It ranks as its breach does, and no higher than what the app opens. */
function toAppFinding(match: MatchedApp): Finding {
  const { app, breach_date, data_classes, revoke_url } = match
  const occurredAt = readTime(breach_date)
  const asBreach = { severity: rateBreach(match) }
  return {
    key: `app ${app} ${breach_date}`,
    severity: (bySeverity(match, asBreach) > 0 ? match : asBreach).severity,
    title: `In the breach of ${app}${onDay(occurredAt)}, an app that can hold OAuth grants`,
    action: adviseOnApp(match),
    evidence: { app, breach_date, data_classes: data_classes.toSorted(), revoke_url },
    occurredAt,
  }
}

function recommend(app: MatchedApp | undefined, token: Session | undefined, degraded: boolean): string {
  if (token && (!app || bySeverity(token, app) <= 0)) {
    return `A stolen ${token.session_type} for ${token.domain} may still work. Revoke all sessions and tokens there now, then on the other services listed.`
  }
  if (app) return `${app.app} was breached. ${adviseOnApp(app)} Then do so for the other apps listed.`
  return degraded
    ? 'No verdict: no watched app is in the breach history, but stolen tokens could not be searched.'
    : 'No watched app is in the breach history, and no stolen token was found.'
}
