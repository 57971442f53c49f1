import { matchNewRecords } from '../../shared/monitoring/matching.ts'
import { tellWatches } from '../../shared/watches/arrivals.ts'
import { noticeNewIndicators } from '../../shared/watches/stream/work.ts'
import { rehashSubjects } from '../../shared/watches/subject-index.ts'
import { relayNotices, removeExpiredNotices } from '../../shared/webhooks/outbox.ts'
import type { BackgroundWork } from './background-work.ts'

export const monitoringWork: BackgroundWork = {
  handlers: {
    'corpus.changed': (_, env) => Promise.all([matchNewRecords(env), tellWatches(env), noticeNewIndicators(env)]),
    'watches.arrivals': (_, env) => tellWatches(env),
    'notices.relay': (_, env) => relayNotices(env),
  },
  tasks: [matchNewRecords, tellWatches, rehashSubjects, relayNotices, removeExpiredNotices],
}
