import { hash, randomUUID } from 'node:crypto'
import {
  type CheckName,
  type Client,
  getOutcome,
  type Outcome,
  RedshankError,
  type ScanResult,
} from '../../client/index.ts'
import { getScannedOutcome } from '../../client/outcome.ts'
import type { Finding } from '../../shared/checks/finding.ts'
import type { Consulted } from '../../shared/verdicts/coverage.ts'
import type { Patience } from './patience.ts'
import type { Call, Job } from './plan.ts'

export interface Result {
  label: string
  outcome: Outcome
  data?: Record<string, unknown>
  scan?: ScanResult
  /** Why it is flagged. */
  reason?: string
  findings?: Finding[]
  error?: string
  /** Of a call that failed. */
  status?: number | null
}

export interface JobOptions {
  refresh?: boolean
  deadlineMs?: number
  timeoutMs?: number
  patience: Patience
}

/** A value that is sent again, after a wait or because the list repeats it, is charged once. */
const RUN_ID = randomUUID()
/** An answer that lacks a rationed source does not say how long to wait. */
const RATIONED_SECONDS = 20

/** Makes one call, and follows a scan that it starts to its end. A failure is a result with no verdict. */
export async function runJob(client: Client, name: string, job: Job, options: JobOptions): Promise<Result> {
  const { label } = job
  const { timeoutMs } = options
  if ('fault' in job) return { label, outcome: 'unknown', error: job.fault, status: 400 }
  const result: Result = { label, outcome: 'unknown' }
  try {
    const data = await askPatiently(client, name, job, options)
    Object.assign(result, { data, outcome: getOutcome(data) })
    if (!('analysis_id' in data && data.analysis_id)) return result
    result.scan = await client.waitForScan(data.analysis_id, { timeoutMs })
    return { ...result, outcome: getScannedOutcome(data, result.scan) }
  } catch (error) {
    if (!(error instanceof RedshankError)) throw error
    const advice = error.topupUrl ? ` Add credit at ${error.topupUrl}` : ''
    return { ...result, error: error.message + advice, status: error.status }
  }
}

async function askPatiently(client: Client, name: string, { input, size }: Call, options: JobOptions) {
  const { refresh, deadlineMs, patience } = options
  const idempotencyKey = hash('sha256', RUN_ID + JSON.stringify(input))
  for (;;) {
    await patience.awaitTurn()
    try {
      const data = await client.check(name as CheckName, input as never, { refresh, deadlineMs, idempotencyKey })
      // A batch may have been charged for its other items, and would only be replayed.
      const isRationed = size === 1 && data.outcome === 'unknown' && data.degraded && data.consulted.some(isRateLimited)
      if (!isRationed) patience.noteAnswer()
      if (!isRationed || !patience.agreesToWait(RATIONED_SECONDS)) return data
    } catch (error) {
      // A silent carrier asks for a wait too, but that is about one number, and each lookup costs the operator.
      const mayPass = error instanceof RedshankError && error.retryable && error.code !== 'no_verdict'
      if (!(mayPass && error.retryAfter && patience.agreesToWait(error.retryAfter))) throw error
    }
  }
}

const isRateLimited = ({ status }: Consulted) => status === 'rate_limited'
