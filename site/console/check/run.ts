import { createIdempotencyKey } from '../../../client/client.ts'
import { type CheckName, getOutcome, type Outcome, RedshankError, type ScanResult } from '../../../client/index.ts'
import { getScannedOutcome } from '../../../client/outcome.ts'
import type { CommonData } from '../../../shared/checks/check.ts'
import { connectCustomer } from '../api.ts'

/** One call of a check, as far as it has come. */
export interface Run {
  idempotencyKey: string
  stage: 'calling' | 'scanning' | 'ended'
  outcome: Outcome
  data?: CommonData & Record<string, unknown>
  scan?: ScanResult
  error?: RedshankError
  chargedUsd?: number
  requestId?: string
}

/** Whether the call may have been charged although no answer came. */
export function isInDoubt({ error, data }: Run): boolean {
  return Boolean(error && !data && (error.status === null || error.status === 500 || !error.requestId))
}

interface RunRequest {
  apiKey: string
  name: string
  body: object
  /** The last run of the same request. */
  earlier?: Run
}

/**
 * Reports each stage, and returns the last. After a failure it keeps the idempotency key, so that a lost answer is not
 * paid for twice.
 */
export async function runCheck({ apiKey, name, body, earlier }: RunRequest, report: (run: Run) => void): Promise<Run> {
  const idempotencyKey = earlier && !earlier.data ? earlier.idempotencyKey : createIdempotencyKey()
  let run: Run = { idempotencyKey, stage: 'calling', outcome: 'unknown' }
  const update = (changes: Partial<Run>) => {
    run = { ...run, ...changes }
    report(run)
  }
  let headers = new Headers()
  const client = connectCustomer(apiKey, async (...request) => {
    const response = await fetch(...request)
    headers = response.headers
    return response
  })

  report(run)
  try {
    const options = { idempotencyKey, refresh: Boolean(earlier?.data) }
    const data = (await client.check(name as CheckName, body as never, options)) as NonNullable<Run['data']>
    const scanId = typeof data.analysis_id === 'string' && data.analysis_id
    update({
      data,
      stage: scanId ? 'scanning' : 'ended',
      outcome: getOutcome(data),
      chargedUsd: Number(headers.get('x-rs-charged-usd')),
      requestId: headers.get('x-request-id') ?? undefined,
    })
    if (!scanId) return run
    const scan = await client.waitForScan(scanId)
    update({ scan, stage: 'ended', outcome: getScannedOutcome(data, scan) })
  } catch (cause) {
    const error = cause instanceof RedshankError ? cause : new RedshankError(String(cause))
    update({ error, stage: 'ended', requestId: run.requestId ?? error.requestId ?? undefined })
  }
  return run
}
