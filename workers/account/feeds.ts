import * as z from 'zod'
import type { FeedInfo } from '../../shared/corpus/feeds/feed.ts'
import { getOffReason, listEnabledFeeds, listFeeds } from '../../shared/corpus/feeds/index.ts'
import { requestSync } from '../../shared/corpus/feeds/schedule.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import type { Settings } from '../../shared/platform/settings.ts'
import { describeNameFeeds } from '../../shared/watches/stream/feeds.ts'
import type { Bound } from './bindings.ts'

const syncRoute: Route<Bound> = defineOperation({
  path: '/v1/admin/feeds/sync',
  access: 'admin',
  tag: 'admin',
  summary: 'Starts a sync of one feed, or of all that are switched on.',
  description:
    'It returns at once, and `status` shows how the sync goes. `force` downloads a file that its host calls ' +
    'unchanged, and accepts a list that has lost more than half of its records.',
  input: z.object({ feed: z.string().trim().toLowerCase().max(64).nullish(), force: z.boolean().default(false) }),
  output: z.object({ started: z.array(z.string()) }),
  example: { feed: 'kev' },
  async run({ feed, force }, { env }) {
    const known = [...listFeeds(env), ...(await describeNameFeeds(env))]
    const feeds = typeof feed === 'string' ? [requireFeed(known, feed, env)] : listEnabledFeeds(env, known)
    await requestSync(env, feeds, { force })
    return { started: feeds.map(({ name }) => name) }
  },
})

function requireFeed(feeds: FeedInfo[], name: string, settings: Settings): FeedInfo {
  const feed = feeds.find((one) => one.name === name)
  if (!feed) throw new Refusal('invalid_request', `feed must be one of: ${feeds.map((one) => one.name).join(', ')}.`)
  const reason = getOffReason(feed, settings)
  if (reason) throw new Refusal('invalid_request', `feed ${feed.name} is disabled. ${reason}`)
  return feed
}

export const feedRoutes: Route<Bound>[] = [syncRoute]
