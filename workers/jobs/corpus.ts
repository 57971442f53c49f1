import { startDueFeeds } from '../../shared/corpus/feeds/schedule.ts'
import { syncFeed } from '../../shared/corpus/feeds/sync.ts'
import type { Duty } from './duty.ts'

export const corpusDuty: Duty = {
  handlers: { 'feed.sync': ({ feed }, env) => syncFeed(env, feed) },
  tasks: [startDueFeeds],
}
