import { cleanCorpus } from '../../shared/corpus/clean.ts'
import { reconcileFeeds } from '../../shared/corpus/feeds/reconcile.ts'
import { startDueFeeds } from '../../shared/corpus/feeds/schedule.ts'
import { syncFeed } from '../../shared/corpus/feeds/sync.ts'
import { reviewIndicators } from '../../shared/corpus/indicators/review.ts'
import { maintainCorpus } from '../../shared/corpus/indicators/upkeep.ts'
import type { BackgroundWork } from './background-work.ts'

export const corpusWork: BackgroundWork = {
  handlers: { 'feed.sync': ({ feed }, env) => syncFeed(env, feed) },
  tasks: [reconcileFeeds, startDueFeeds, maintainCorpus, reviewIndicators, cleanCorpus],
}
