import * as z from 'zod'
import type { Spender } from '../egress/budget.ts'
import { toIso } from '../platform/time.ts'
import { countEngines, type EngineCounts } from '../providers/virustotal-scans.ts'

export type ScanState =
  | { status: 'pending'; scannerId: string }
  | { status: 'completed'; counts: EngineCounts }
  | { status: 'failed'; reason: string }

export interface Scan {
  /** The capability with which the result is read. */
  id: string
  target: string
  /** The shortener or gateway behind which the real target lies. */
  hiddenBy?: string | null | undefined
  submittedAt: number
  state: ScanState
  /** What the corpus and Web Risk held against the target when it was submitted. */
  listings: string[]
  /** Whose webhook hears of the end. */
  accountId: string | null
  /** The account's charge for the scan, which is reversed should no engine judge the target. */
  chargeId?: string | undefined
  /** Whose share of the scanner's budget the polls use. */
  spender: Spender
}

export const scanResultSchema = z.object({
  analysis_id: z.string(),
  target: z.string(),
  status: z.enum(['pending', 'completed', 'failed']),
  verdict: z.enum(['pending', 'malicious', 'suspicious', 'clean', 'unknown']),
  hidden_by: z.string().optional().describe('The shortener or gateway that hides where the target leads'),
  submitted_at: z.string(),
  listings: z.array(z.string()).describe('What the corpus and Web Risk held against the target at submission'),
  reason: z.string().optional().describe('Why the scan failed'),
  malicious: z.int().optional(),
  suspicious: z.int().optional(),
  harmless: z.int().optional(),
  undetected: z.int().optional(),
  total_engines: z.int().optional(),
})
export type ScanResult = z.infer<typeof scanResultSchema>

export function describeScan({ id, target, hiddenBy, submittedAt, state, listings }: Scan): ScanResult {
  const common = {
    analysis_id: id,
    target,
    ...(hiddenBy && { hidden_by: hiddenBy }),
    status: state.status,
    submitted_at: toIso(submittedAt),
    listings,
  }
  if (state.status === 'pending') return { ...common, verdict: 'pending' }
  if (state.status === 'failed')
    return { ...common, verdict: listings.length > 0 ? 'suspicious' : 'unknown', reason: state.reason }
  const { counts } = state
  const verdict = judge(counts, listings)
  // The engines judge the short link, which can lead elsewhere for each visitor.
  return {
    ...common,
    verdict: hiddenBy && verdict === 'clean' ? 'unknown' : verdict,
    ...counts,
    total_engines: countEngines(counts),
  }
}

export function isJudged(state: ScanState): boolean {
  return state.status === 'completed' && countEngines(state.counts) > 0
}

/** Engines are slow to learn of a new phishing page, so their silence does not clear a listed target. */
function judge(counts: EngineCounts, listings: string[]): ScanResult['verdict'] {
  if (counts.malicious > 0) return 'malicious'
  if (counts.suspicious > 0 || listings.length > 0) return 'suspicious'
  return countEngines(counts) > 0 ? 'clean' : 'unknown'
}
