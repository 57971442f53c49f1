import { waitUntil } from 'cloudflare:workers'
import { listFeeds } from '../../shared/corpus/feeds/index.ts'
import { reconcileFeeds } from '../../shared/corpus/feeds/reconcile.ts'
import { startDueFeeds } from '../../shared/corpus/feeds/schedule.ts'
import { syncFeed } from '../../shared/corpus/feeds/sync.ts'
import { createNameFeeds, noticeNewIndicators, startNameFeeds } from '../../shared/watches/stream/work.ts'
import type { BackgroundWork } from './background-work.ts'

export const feedWork: BackgroundWork = {
  handlers: {
    'feed.sync': ({ feed }, env) => syncFeed(env, feed, [...listFeeds(env), ...createNameFeeds(env, waitUntil)]),
  },
  tasks: [reconcileFeeds, startDueFeeds, startNameFeeds, noticeNewIndicators],
}
