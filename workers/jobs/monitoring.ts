import { relayNotices, removeExpiredNotices } from '../../shared/webhooks/outbox.ts'
import type { Duty } from './duty.ts'

export const monitoringDuty: Duty = {
  handlers: { 'notices.relay': (_, env) => relayNotices(env) },
  tasks: [relayNotices, removeExpiredNotices],
}
