import { matchNewRecords } from '../../shared/monitoring/matching.ts'
import { relayNotices, removeExpiredNotices } from '../../shared/webhooks/outbox.ts'
import type { BackgroundWork } from './background-work.ts'

export const monitoringWork: BackgroundWork = {
  handlers: {
    'corpus.changed': (_, env) => matchNewRecords(env),
    'notices.relay': (_, env) => relayNotices(env),
  },
  tasks: [matchNewRecords, relayNotices, removeExpiredNotices],
}
