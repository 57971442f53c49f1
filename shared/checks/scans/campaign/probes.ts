// The sub-checks of a campaign scan. Each puts an existing lookup into one common form.
import type { IndicatorHit } from '../../../corpus/indicators/hit.ts'
import { matchOneUnwrapped } from '../../../corpus/indicators/links.ts'
import { matchIndicators } from '../../../corpus/indicators/match.ts'
import { listHosts } from '../../../engines/kits/endpoints.ts'
import type { Indicator } from '../../../identifiers/indicator.ts'
import { parseLink, unwrap } from '../../../identifiers/link-wrappers.ts'
import type { Wallet } from '../../../identifiers/wallet.ts'
import { Refusal } from '../../../platform/errors.ts'
import { getHighestSeverity } from '../../../platform/severity.ts'
import { getFileCounts } from '../../../providers/virustotal-scans.ts'
import { download, downloadPage } from '../../../scans/download.ts'
import { hashFile } from '../../../scans/file-hashes.ts'
import { answered, unanswered } from '../../../verdicts/reading.ts'
import type { CheckContext } from '../../check.ts'
import { screenWallet } from '../../crypto/screen-wallet.ts'
import { lookUpBreaches, lookUpInfections } from '../../identity/email-lookups.ts'
import { readSessions } from '../../identity/sessions.ts'
import { simSwap } from '../../identity/sim-swap.ts'
import { type Identification, identifyId, identifyPage } from '../identify-kit.ts'
import { screenLink } from '../screen-link.ts'
import { type Probe, recoverGaps, toLostProbe, toProbe } from './probe.ts'

export async function probeLink(context: CheckContext, url: string): Promise<Probe> {
  const { report, evidence } = await screenLink(context, url)
  const risks = { high: 'HIGH', medium: 'MEDIUM', unknown: report.hidden_by ? 'UNKNOWN' : 'LOW' } as const
  return { evidence, risk: risks[report.level], data: report }
}

export async function probeCorpus({ env }: CheckContext, indicator: Indicator): Promise<Probe> {
  return toProbe(await matchOneUnwrapped(env, unwrap(indicator)), (hit) => {
    const { severity, data } = judgeHit(hit)
    return { severity, data: { ...data, ...(hit && { matched_on: hit.matchedOn }) } }
  })
}

function judgeHit(hit: IndicatorHit | null | undefined) {
  const data = {
    source: hit?.source ?? null,
    malware: hit?.malware ?? null,
    threat_actor: hit?.actor ?? null,
    ...(hit && { reference: hit.reference }),
  }
  return { severity: hit ? ('HIGH' as const) : null, data }
}

export async function probeBreaches(context: CheckContext, email: string): Promise<Probe> {
  return toProbe((await lookUpBreaches(context, email)).reading, (breaches) => ({
    severity: breaches.length > 0 ? 'MEDIUM' : null,
    data: { breach_count: breaches.length, breach_names: breaches.map(({ name }) => name) },
  }))
}

export async function probeInfections(context: CheckContext, email: string): Promise<Probe> {
  return toProbe((await lookUpInfections(context, email)).reading, (stealers) => ({
    severity: stealers.length > 0 ? 'HIGH' : null,
    data: { stealers },
  }))
}

export async function probeSessions({ env }: CheckContext, email: string): Promise<Probe> {
  return toProbe(await readSessions(env, email), (sessions) => {
    const highest = getHighestSeverity(sessions)
    return {
      severity: highest === 'LOW' ? 'MEDIUM' : highest,
      data: { session_count: sessions.total, highest_severity: highest },
    }
  })
}

export async function probeWallet(context: CheckContext, wallet: Wallet): Promise<Probe> {
  const { evidence, ...screening } = await screenWallet(context, wallet)
  return { evidence, risk: screening.risk_level, data: { chain: wallet.chain, ...screening } }
}

export async function probeSimSwap(context: CheckContext, e164: string): Promise<Probe> {
  try {
    const { data } = await simSwap.run({ phone: { asSent: e164, e164 } }, context)
    return toProbe(answered('twilio', data, data.observed_at), ({ swapped, swap_timestamp, carrier }) => ({
      severity: swapped ? 'HIGH' : null,
      data: { swapped, swap_timestamp, carrier },
    }))
  } catch (error) {
    const isSilent = error instanceof Refusal && error.status === 503
    return isSilent ? toLostProbe(unanswered('twilio', 'failed', 'has no swap data for it')) : recoverGaps(error)
  }
}

export async function probePage(context: CheckContext, url: string): Promise<Probe> {
  const page = await downloadPage(context.egress, parseLink(url).url)
  if (!page.ok) return toLostProbe(page)
  const { fingerprint, ...identification } = await identifyPage(context, page.value)
  const { id, profile, signals } = fingerprint
  const probe = toKitProbe(identification, profile ? [id] : [], signals.exfil_endpoints)
  const enrichedBy = [...(probe.evidence.enrichedBy ?? []), answered(page.source, null)]
  return { ...probe, evidence: { ...probe.evidence, enrichedBy }, data: { ...probe.data, signals } }
}

export async function probeFingerprint(context: CheckContext, id: string): Promise<Probe> {
  const identification = await identifyId(context, id)
  const sightings = [...identification.imports, ...(identification.history?.submissions ?? [])]
  return toKitProbe(
    identification,
    [id],
    sightings.flatMap(({ endpoints }) => endpoints),
  )
}

function toKitProbe({ report, evidence }: Identification, ids: string[], endpoints: string[]): Probe {
  const matched = report.evidence.matched_fingerprint_id
  return {
    evidence,
    risk: ({ known_kit: 'CRITICAL', likely_variant: 'HIGH', unknown: null } as const)[report.verdict],
    data: report,
    ties: {
      family: report.kit_family,
      fingerprints: matched ? [...ids, matched] : ids,
      exfilHosts: listHosts(endpoints),
    },
  }
}

/** Looks a file up by its hashes. It is neither held in memory nor uploaded. */
export async function probeFile(context: CheckContext, url: string): Promise<Record<string, Probe>> {
  const file = await download(context.egress, 'file', parseLink(url).url, async (body) => {
    const hashes = await hashFile(body)
    return hashes.size > 0 ? hashes : null
  })
  if (!file.ok) return { file: toLostProbe(file) }
  const { sha256, indicators } = file.value
  const [hits, counts] = await Promise.all([matchIndicators(context.env, indicators), getFileCounts(context, sha256)])
  const engines = toProbe(counts, (found) => ({
    severity: found?.malicious ? 'HIGH' : found?.suspicious ? 'MEDIUM' : null,
    data: { sha256, known: found !== null, ...found },
  }))
  const isUnjudged = counts.ok && counts.value === null
  return {
    corpus: toProbe(hits, (all) => judgeHit(all.find(Boolean))),
    file: isUnjudged ? { ...engines, risk: 'UNKNOWN' } : engines,
  }
}
