import type { Client, Finding, FindingQuery, WatchResult } from './index.ts'

async function readPages<Page extends { next_cursor: string | null }>(
  readPage: (cursor?: string) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await readPage()]
  for (let cursor = pages[0]?.next_cursor; cursor; cursor = pages.at(-1)?.next_cursor)
    pages.push(await readPage(cursor))
  return pages
}

export async function listResults(client: Client, watchId: string): Promise<WatchResult[]> {
  return (await readPages((cursor) => client.watches.results(watchId, { cursor }))).flatMap((page) => page.results)
}

/** The worst first. */
export async function listFindings(client: Client, query: FindingQuery): Promise<Finding[]> {
  return (await readPages((cursor) => client.findings.list({ ...query, cursor }))).flatMap((page) => page.findings)
}
