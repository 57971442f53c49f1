import type { Client, Finding, Watch, WatchResult } from '../../client/index.ts'
import { listFindings, listResults } from '../../client/pages.ts'
import { bySeverity } from '../../shared/platform/severity.ts'
import { toRetryLabel } from './find-earlier.ts'
import type { Order } from './quote.ts'

export async function listRetries(client: Client, audit: Watch): Promise<Watch[]> {
  return (await client.watches.list()).filter(({ label }) => label === toRetryLabel(audit))
}

/** The audit's results, where a later retry stands in for one without a verdict. */
export async function gatherResults(client: Client, audit: Watch, retries: Watch[]): Promise<WatchResult[]> {
  const getPair = ({ check, subject }: WatchResult) => `${check} ${subject}`
  const results = new Map((await listResults(client, audit.watch_id)).map((result) => [getPair(result), result]))
  for (const { watch_id } of retries) {
    for (const result of await listResults(client, watch_id)) {
      const before = results.get(getPair(result))
      if (before?.outcome === 'unknown' && (result.checked_at ?? '') > (before.checked_at ?? ''))
        results.set(getPair(result), result)
    }
  }
  return [...results.values()]
}

/** The worst first, without those that are resolved. */
export async function gatherFindings(client: Client, watches: Watch[]): Promise<Finding[]> {
  const lists = await Promise.all(watches.map(({ watch_id }) => listFindings(client, { watch_id })))
  return lists
    .flat()
    .filter(({ status }) => status !== 'resolved')
    .sort(bySeverity)
}

/** One for each check, so that no check that gave a verdict is paid for again. */
export function orderRetries(results: WatchResult[], subjects: Set<string>): Order[] {
  const gaps = results.filter(({ outcome, subject }) => outcome === 'unknown' && subjects.has(subject))
  return [...Map.groupBy(gaps, ({ check }) => check)].map(([check, own]) => ({
    checks: [check],
    subjects: own.map(({ subject }) => subject),
  }))
}
