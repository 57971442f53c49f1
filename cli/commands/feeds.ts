import { sleep } from '../../shared/platform/time.ts'
import type { Admin } from '../admin.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { describeFeeds, type FeedStatus } from '../describe-feeds.ts'
import { clearProgress, print, showProgress } from '../output.ts'
import { EXIT } from '../run.ts'

const POLL_MS = 500

export async function list(flags: ServiceFlags): Promise<void> {
  const feeds = await listFeeds(connectAsOperator(flags))
  print(flags.json, { feeds }, describeFeeds(feeds))
}

export async function sync(
  feed: string | undefined,
  flags: ServiceFlags & { wait?: boolean; force?: boolean },
): Promise<number> {
  const admin = connectAsOperator(flags)
  const { started } = await admin<{ started: string[] }>('feeds/sync', { feed, force: flags.force })
  if (!flags.wait) {
    print(flags.json, { started }, [`Started: ${started.join(', ') || 'none'}. \`redshank feeds\` shows how it goes.`])
    return 0
  }
  const ended = await waitForFeeds(admin, started)
  print(flags.json, { started, feeds: ended }, describeFeeds(ended))
  return ended.every(({ state }) => state === 'ok') ? 0 : EXIT.unavailable
}

async function listFeeds(admin: Admin): Promise<FeedStatus[]> {
  return (await admin<{ feeds: FeedStatus[] }>('status')).feeds
}

async function waitForFeeds(admin: Admin, names: string[]): Promise<FeedStatus[]> {
  try {
    for (;;) {
      const watched = (await listFeeds(admin)).filter(({ name }) => names.includes(name))
      const running = watched.filter(({ state }) => state === 'running')
      if (running.length === 0) return watched
      showProgress(`Syncing ${running.map(({ name }) => name).join(', ')}`)
      await sleep(POLL_MS)
    }
  } finally {
    clearProgress()
  }
}
