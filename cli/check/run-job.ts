import {
  type CheckName,
  type Client,
  getOutcome,
  type Outcome,
  RedshankError,
  type ScanResult,
} from '../../client/index.ts'
import { getScannedOutcome } from '../../client/outcome.ts'
import type { Job } from './plan.ts'

export interface Result {
  label: string
  outcome: Outcome
  data?: Record<string, unknown>
  scan?: ScanResult
  error?: string
  /** Of a call that failed. */
  status?: number | null
}

export interface JobOptions {
  refresh?: boolean
  deadlineMs?: number
  timeoutMs?: number
}

/** Makes one call, and follows a scan that it starts to its end. A failure is a result with no verdict. */
export async function runJob(client: Client, name: string, job: Job, options: JobOptions): Promise<Result> {
  const { label } = job
  const { refresh, deadlineMs, timeoutMs } = options
  if ('fault' in job) return { label, outcome: 'unknown', error: job.fault, status: 400 }
  const result: Result = { label, outcome: 'unknown' }
  try {
    const data = await client.check(name as CheckName, job.input as never, { refresh, deadlineMs })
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
