import * as z from 'zod'
import type { Link } from '../../identifiers/link-wrappers.ts'
import { startScan } from '../../scans/jobs.ts'
import type { Scan, ScanState } from '../../scans/scan.ts'
import { assess } from '../../verdicts/coverage.ts'
import type { Reading } from '../../verdicts/reading.ts'
import type { CheckContext, Verdict } from '../check.ts'
import { describeWrapping, wrappingShape } from '../wrapping.ts'

export const acceptedScanSchema = z.object({
  status: z
    .enum(['pending', 'failed'])
    .describe('failed: the scanner did not accept it, but other sources found something'),
  target: z.string().describe('Of a wrapped link, where it leads.'),
  ...wrappingShape,
  analysis_id: z.string().nullable(),
  poll_endpoint: z.string().nullable(),
  immediate_signal: z.enum(['flagged', 'no_immediate_red_flags']),
  immediate_reasons: z.array(z.string()),
})

/** What is known of a target before the scanner has looked. */
export interface FirstLook {
  reasons: string[]
  /** Those of the reasons that are a listing, and not merely a warning sign. */
  listings: string[]
  readings: Reading<unknown>[]
}

export interface ScanHandle {
  analysis_id: string
  poll_endpoint: string
}

/** Starts the job that follows a submission which the scanner has accepted. */
export async function followScan(
  { env, accountId }: CheckContext<'SCANS'>,
  scan: Pick<Scan, 'target' | 'hiddenBy' | 'state' | 'listings' | 'chargeId'> & { unpaid?: boolean },
): Promise<ScanHandle> {
  const { unpaid, ...record } = scan
  const id = await startScan(env, { ...record, accountId, spender: { party: accountId ?? 'pay-per-call', unpaid } })
  return { analysis_id: id, poll_endpoint: `/v1/result/${id}` }
}

/** The answer to scan-url or scan-file. */
export async function acceptScan(
  context: CheckContext<'SCANS'>,
  link: Link,
  submission: Reading<ScanState>,
  { reasons, listings, readings }: FirstLook,
): Promise<Verdict<z.infer<typeof acceptedScanSchema>>> {
  const { url: target, hiddenBy } = link
  const coverage = {
    ...assess({ restsOn: [submission], enrichedBy: readings, flagged: reasons.length > 0 }),
    inconclusive: true,
  }
  const immediate = {
    target,
    ...describeWrapping(link),
    immediate_signal: coverage.flagged ? ('flagged' as const) : ('no_immediate_red_flags' as const),
    immediate_reasons: reasons,
  }
  if (!submission.ok) {
    // The finding is returned, but what is sold is the scan.
    return {
      ...coverage,
      undelivered: true,
      data: { status: 'failed', analysis_id: null, poll_endpoint: null, ...immediate },
    }
  }
  const handle = await followScan(context, {
    target,
    hiddenBy,
    state: submission.value,
    listings,
    chargeId: context.chargeId,
  })
  return { ...coverage, data: { status: 'pending', ...handle, ...immediate } }
}

export function toPending(scannerId: string): ScanState {
  return { status: 'pending', scannerId }
}
