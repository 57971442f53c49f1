import * as z from 'zod'
import { findKits, type LabelledKit } from '../../corpus/kinds/kits.ts'
import { type History, readHistory, recordSighting } from '../../corpus/kit-sightings.ts'
import { type Fingerprint, takeFingerprint } from '../../engines/kits/fingerprint.ts'
import type { Profile } from '../../engines/kits/profile.ts'
import { compareWithKit } from '../../engines/kits/resemblance.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import type { WebPage } from '../../scans/download.ts'
import type { Evidence } from '../../verdicts/coverage.ts'
import { type Reading, valueOrNull } from '../../verdicts/reading.ts'
import type { CheckContext } from '../check.ts'

const share = z.number().nullable()

export const kitReportSchema = z.object({
  fingerprint_id: z.string(),
  kit_family: z.string().nullable(),
  confidence: z.number().describe('1 for a known kit, below that for a variant, and 0 for unknown'),
  verdict: z.enum(['known_kit', 'likely_variant', 'unknown']),
  sightings_count: z.int().nullable().describe("Your own submissions of this id, and the operator's imports of it"),
  evidence: z.object({
    summary: z.string(),
    matched_fingerprint_id: z.string().nullable().describe('The labelled kit that it is, or resembles'),
    similarity: z.object({ structure: share, scripts: share, names: share }).nullable().describe('For a variant'),
  }),
})
type KitReport = z.infer<typeof kitReportSchema>

export interface Identification {
  report: KitReport
  /** The operator's imports of this very id. */
  imports: LabelledKit[]
  history: History | null
  /** For `assess`, or `getCoverage`. */
  evidence: Evidence
}

/** Fingerprints a page, notes it among the caller's sightings, and looks for it among the labelled kits. */
export async function identifyPage(
  { env, accountId }: CheckContext,
  { html, url }: WebPage,
): Promise<Identification & { fingerprint: Fingerprint }> {
  const fingerprint = await takeFingerprint(html, url)
  const { id, profile } = fingerprint
  const [kits, history] = await Promise.all([
    findKits(env, id, profile),
    recordSighting(env, accountId, fingerprint, url ? getUrlHost(url) : ''),
  ])
  const { evidence, ...identification } = identify(id, profile, kits, history)
  if (!profile) identification.report.evidence.summary = 'The page holds too little to tell it from others.'
  // A fingerprint is worth having with no kit to compare it to. A page that is too plain to give one was not examined.
  const restsOn = evidence.restsOn.filter(({ ok, status }) => (ok ? profile : status === 'failed'))
  const examined = { restsOn, enrichedBy: [kits], flagged: evidence.flagged, examinedInput: profile !== null }
  return { ...identification, evidence: examined, fingerprint }
}

/** An id is a hash, so a variant is recognised only where the caller has submitted its page. */
export async function identifyId({ env, accountId }: CheckContext, id: string): Promise<Identification> {
  const history = await readHistory(env, accountId, id)
  const profile = valueOrNull(history)?.profile ?? null
  return identify(id, profile, await findKits(env, id, profile), history)
}

function identify(
  id: string,
  profile: Profile | null,
  kits: Reading<LabelledKit[]>,
  history: Reading<History>,
): Identification {
  const candidates = valueOrNull(kits) ?? []
  const imports = candidates.filter((kit) => kit.id === id)
  const failures = [kits, history].filter(({ status }) => status === 'failed')
  const match = describeKnown(imports[0]) ?? (profile && findVariant(profile, candidates))
  const count = failures.length > 0 ? null : imports.length + (valueOrNull(history)?.times ?? 0)
  return {
    report: { fingerprint_id: id, ...(match ?? describeMiss(failures.length > 0, kits.ok)), sightings_count: count },
    imports,
    history: valueOrNull(history),
    evidence: { restsOn: [kits, ...failures], flagged: Boolean(match) },
  }
}

type Match = Omit<KitReport, 'fingerprint_id' | 'sightings_count'>

function describeKnown(kit: LabelledKit | undefined): Match | null {
  if (!kit) return null
  const summary = 'Its structure and scripts are those of a labelled kit.'
  const evidence = { summary, matched_fingerprint_id: kit.id, similarity: null }
  return { kit_family: kit.family, confidence: 1, verdict: 'known_kit', evidence }
}

function findVariant(profile: Profile, candidates: LabelledKit[]): Match | null {
  const [best] = candidates
    .map((kit) => ({ kit, ...compareWithKit(profile, kit.profile) }))
    .sort((a, b) => b.confidence - a.confidence)
  if (!best?.confidence) return null
  const { kit, confidence, ...similarity } = best
  const summary = 'It closely resembles a labelled kit.'
  const evidence = { summary, matched_fingerprint_id: kit.id, similarity }
  return { kit_family: kit.family, confidence, verdict: 'likely_variant', evidence }
}

function describeMiss(isUnreadable: boolean, hasKits: boolean): Match {
  const miss = hasKits ? 'No labelled kit matches.' : 'No kit has been labelled here.'
  const cause = isUnreadable ? 'The kit corpus could not be read.' : miss
  const evidence = { summary: `${cause} That does not make it safe.`, matched_fingerprint_id: null, similarity: null }
  return { kit_family: null, confidence: 0, verdict: 'unknown', evidence }
}
