import type { Finding, FindingQuery } from '../../../client/index.ts'
import type { CustomerApi } from '../api.ts'

export type Filter = Pick<FindingQuery, 'watch_id' | 'status' | 'severity'>

/** On every page. */
export async function listAll(api: CustomerApi, filter: Filter): Promise<Finding[]> {
  const findings: Finding[] = []
  let cursor: string | null = null
  do {
    const page = await api.findings.list({ ...filter, cursor })
    findings.push(...page.findings)
    cursor = page.next_cursor
  } while (cursor)
  return findings
}
