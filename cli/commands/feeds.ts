import { parseArgs } from 'node:util'
import { sleep } from '../../shared/platform/time.ts'
import type { Admin } from '../admin.ts'
import { allowOptions, parseChoice, takeWords } from '../arguments.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { describeFeeds, type FeedStatus } from '../describe-feeds.ts'
import { clearProgress, print, showProgress } from '../output.ts'
import { type Command, EXIT } from '../run.ts'

const POLL_MS = 500

export const feeds: Command = async (args) => {
  const options = { ...serviceOptions, wait: { type: 'boolean' }, force: { type: 'boolean' } } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const [action = 'list', ...words] = positionals

  if (parseChoice('The action', action, ['list', 'sync']) === 'list') {
    takeWords('feeds list', words)
    allowOptions('feeds list', values)
    const listed = await listFeeds(connectAsOperator(values))
    print(values.json, { feeds: listed }, describeFeeds(listed))
    return 0
  }

  const [feed] = words.length > 0 ? takeWords('feeds sync', words, 'NAME') : []
  const admin = connectAsOperator(values)
  const { started } = await admin<{ started: string[] }>('feeds/sync', { feed, force: values.force })
  if (!values.wait) {
    print(values.json, { started }, [`Started: ${started.join(', ') || 'none'}. \`redshank feeds\` shows how it goes.`])
    return 0
  }
  const ended = await waitForFeeds(admin, started)
  print(values.json, { started, feeds: ended }, describeFeeds(ended))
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
