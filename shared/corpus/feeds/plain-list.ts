import { listSetting, type Settings } from '../../platform/settings.ts'
import { HOUR } from '../../platform/time.ts'
import { type Chunks, downloadIfChanged } from './download.ts'
import { type Feed, FeedError, type FeedRun, requireSimilarSize } from './feed.ts'
import { readLines } from './formats.ts'
import { type Listing, storeSnapshot } from './listings.ts'

/** A list may open with any heading or comment, but holds neither markup nor binary data. */
const LIST_START = /^[^<\p{Cc}]/u

/** The operator's own lists. A bad entry of `FEED_LISTS` becomes a feed that fails, so that `status` shows it. */
export function listPlainFeeds({ FEED_LISTS }: Settings, taken: string[]): Feed[] {
  const names = new Set(taken)
  return listSetting(FEED_LISTS).map((entry, index) => {
    const [, label = '', url = ''] = /^([a-z0-9][\w.-]{0,63})=(https?:\/\/.+)$/i.exec(entry) ?? []
    const name = label.toLowerCase()
    const isSound = URL.canParse(url) && !names.has(name)
    names.add(name)
    const refuse = () =>
      Promise.reject(new FeedError(`Entry ${index + 1} of FEED_LISTS must be name=URL, with a name of its own.`))
    return {
      name: isSound ? name : `feed-lists#${index + 1}`,
      part: 'indicators',
      intervalMs: 6 * HOUR,
      sync: isSound ? (run) => syncList(run, url) : refuse,
    }
  })
}

function syncList(run: FeedRun, url: string) {
  return downloadIfChanged(run, url, (body) => storeSnapshot(run, readValues(body), requireSimilarSize))
}

async function* readValues(body: Chunks): AsyncGenerator<Listing> {
  for await (const lines of readLines(body, LIST_START)) {
    for (const { text } of lines.filter((line) => !/^(;|!|\/\/)/.test(line.text))) {
      // A hosts file puts the name after a null address. Otherwise, what follows the value is a remark.
      const [value = ''] = text.replace(/^(0\.0\.0\.0|127\.0\.0\.1)\s+/, '').split(/\s/, 1)
      yield { value, confidence: 75 }
    }
  }
}
