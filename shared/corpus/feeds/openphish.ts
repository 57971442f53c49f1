import { HOUR } from '../../platform/time.ts'
import { type Chunks, downloadIfChanged } from './download.ts'
import type { Feed, FeedRun } from './feed.ts'
import { readLines, skipLine } from './formats.ts'
import { type Listing, storeWindow } from './listings.ts'

const LIST = 'https://raw.githubusercontent.com/openphish/public_feed/refs/heads/main/feed.txt'

export const openphish: Feed = {
  name: 'openphish',
  part: 'indicators',
  types: ['url'],
  intervalMs: 6 * HOUR,
  nonCommercial: 'wholly',
  sync: (run) => downloadIfChanged(run, LIST, (body) => storeWindow(run, readUrls(run, body))),
}

async function* readUrls(run: FeedRun, body: Chunks): AsyncGenerator<Listing> {
  for await (const lines of readLines(body, /^\w/)) {
    for (const line of lines) {
      if (/^https?:\/\//i.test(line.text)) yield { value: line.text, type: 'url', confidence: 85 }
      else skipLine(run, line, /^h(t(t(ps?(:\/?)?)?)?)?$/)
    }
  }
}
