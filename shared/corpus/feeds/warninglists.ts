import { DAY } from '../../platform/time.ts'
import { parseEntry, storeWarningList, WARNING_LISTS } from '../indicators/warning-lists.ts'
import { type Chunks, download } from './download.ts'
import { type Feed, FeedError, type FeedRun, requireSimilarSize } from './feed.ts'
import { readJsonMembers } from './formats.ts'

const LISTS = 'https://raw.githubusercontent.com/MISP/misp-warninglists/main/lists'

export const warninglists: Feed = {
  name: 'warninglists',
  part: 'warninglists',
  intervalMs: 7 * DAY,
  async sync(run) {
    // A list that fails keeps its earlier entries, and does not hold back the others.
    const results = await Promise.allSettled(Object.keys(WARNING_LISTS).map((name) => syncList(run, name)))
    let records = 0
    for (const result of results) {
      if (result.status === 'rejected') throw result.reason
      records += result.value
    }
    return { records }
  },
}

async function syncList(run: FeedRun, name: string): Promise<number> {
  try {
    const entries = await download(run, { url: `${LISTS}/${name}/list.json` }, (body) => readEntries(run, name, body))
    requireSimilarSize(entries.length, Number(run.cursor[name] ?? 0))
    run.cursor[name] = entries.length
    await storeWarningList(run.env, name, entries)
    return entries.length
  } catch (error) {
    throw error instanceof FeedError ? new FeedError(`${name}: ${error.message}`, error.retryAfter) : error
  }
}

async function readEntries(run: FeedRun, name: string, body: Chunks): Promise<string[]> {
  const entries: string[] = []
  for await (const { value } of readJsonMembers(body, ['$.list.*'])) {
    const entry = typeof value === 'string' && parseEntry(name, value)
    if (entry) entries.push(entry)
    else run.skipped++
  }
  return entries
}
