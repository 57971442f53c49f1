import pLimit from 'p-limit'
import { listFields } from '../../client/fields.ts'
import { type CheckListing, type Client, RedshankError } from '../../client/index.ts'
import { isManifestName } from '../../shared/engines/lockfiles/formats.ts'
import { countOf } from '../../shared/platform/count-of.ts'
import { SECOND } from '../../shared/platform/time.ts'
import { describeCatalogue, describeCheck, describeResult } from '../check/describe.ts'
import { Patience } from '../check/patience.ts'
import { DOCUMENTS, type Job, planJobs, readWords } from '../check/plan.ts'
import { explain } from '../check/reason.ts'
import { expandProse, REPORT_CHECK } from '../check/report.ts'
import { type Result, runJob } from '../check/run-job.ts'
import { readValues } from '../check/values.ts'
import { type CustomerFlags, connectAsCustomer, requireApiKey } from '../connect.ts'
import { clearProgress, print, showProgress, warn } from '../output.ts'
import type { ListFlags } from '../read-list.ts'
import { EXIT } from '../run.ts'
import { UsageError } from '../usage-error.ts'

interface Flags extends CustomerFlags, ListFlags {
  file?: string
  maxWait?: number
  concurrency: number
  timeout: number
  refresh?: boolean
  deadline?: number
}

export async function check(name: string | undefined, words: string[], flags: Flags): Promise<number> {
  const { file, encoding } = flags
  // Any `Retry-After` is then left to `Patience`, which says that it waits.
  const client = connectAsCustomer(flags, { maxRetryDelayMs: SECOND - 1 })
  let checks: CheckListing[]
  try {
    checks = await client.listChecks()
  } catch (error) {
    if (!(error instanceof RedshankError && name)) throw error
    printResult({ label: '', outcome: 'unknown', error: error.message, status: error.status }, flags, true)
    return EXIT.unknown
  }
  if (name === undefined) {
    print(flags.json, { checks }, describeCatalogue(checks))
    return 0
  }

  const listing = checks.find((one) => one.name === name)
  if (!listing)
    throw new UsageError(`There is no such check. Choose from: ${checks.map((one) => one.name).join(', ')}.`)
  // An empty shell variable must not pass for a clean value.
  if (words.length === 0 && !file)
    throw new UsageError(`Give a value to check.\n\n${describeCheck(listing).join('\n')}`)
  requireApiKey(flags)
  const fields = listFields(listing)
  // The lines of a requirements.txt would pass for npm packages.
  const isManifest = file && fields.some((field) => field.name === 'manifest') && isManifestName(file)
  const { given, values } = await readWords(isManifest ? [...words, `manifest=@${file}`] : words, fields, encoding)
  const [first] = fields
  // Each line would be a call, and a charge.
  if (file && first && DOCUMENTS.includes(first.name))
    throw new UsageError(`${name} takes a file whole. Write ${first.name}=@${file} instead of --file.`)
  const listed = file && !isManifest ? await readValues(file, fields, flags, name === REPORT_CHECK) : []
  const jobs = planJobs(fields, given, (name === REPORT_CHECK ? expandProse(values) : values).concat(listed))
  return getExitCode(await runJobs(client, name, jobs, flags))
}

const WAIT_SECONDS = { value: 30, list: 900 }

type Ending = Pick<Result, 'outcome' | 'status'>

/** Prints each result in the order of the values. After a 401, 402 or 403, nothing more is sent. */
async function runJobs(client: Client, name: string, jobs: Job[], flags: Flags): Promise<Ending[]> {
  const usualWait = flags.file || jobs.length > 1 ? WAIT_SECONDS.list : WAIT_SECONDS.value
  const patience = new Patience(flags.deadline === undefined ? (flags.maxWait ?? usualWait) : 0)
  const settings = { patience, refresh: flags.refresh, deadlineMs: flags.deadline, timeoutMs: flags.timeout * SECOND }
  const limit = pLimit(flags.concurrency)
  let blocked: Result | undefined
  const run = async (job: Job) => {
    const result =
      blocked && 'input' in job ? { ...blocked, label: job.label } : await runJob(client, name, job, settings)
    if ([401, 402, 403].includes(result.status ?? 0)) blocked = result
    return result
  }
  const endings: Ending[] = []
  for (const [index, { job, pending }] of jobs.map((job) => ({ job, pending: limit(run, job) })).entries()) {
    showProgress(`${name}: ${index} of ${countOf(jobs.length, 'call')}`)
    const result = await explain(name, await pending)
    printResult(
      result,
      flags,
      jobs.length === 1 || ('size' in job && job.size > 1) || Array.isArray(result.data?.results),
    )
    endings.push({ outcome: result.outcome, status: result.status })
  }
  const count = (outcome: string) => endings.filter((ending) => ending.outcome === outcome).length
  if (jobs.length > 1)
    warn(
      `${countOf(jobs.length, 'result')}: ${count('flagged')} flagged, ${count('clean')} clean, ${count('unknown')} without a verdict.`,
    )
  return endings
}

function printResult(result: Result, { json }: Flags, isFull: boolean): void {
  const { label, ...rest } = result
  if (process.stdout.isTTY) clearProgress()
  console.log(json ? JSON.stringify({ value: label, ...rest }) : describeResult(result, isFull).join('\n'))
}

function getExitCode(endings: Ending[]): number {
  clearProgress()
  if (endings.some(({ outcome }) => outcome === 'flagged')) return EXIT.flagged
  if (endings.every(({ status }) => [400, 401, 403, 413].includes(status ?? 0))) return EXIT.usage
  return endings.every(({ outcome }) => outcome === 'clean') ? EXIT.clean : EXIT.unknown
}
