import { removeExpiredAnswers } from '../../shared/billing/answers.ts'
import { resendEvents } from '../../shared/billing/metering.ts'
import { trimLedger } from '../../shared/billing/retention.ts'
import { getTill } from '../../shared/billing/till.ts'
import type { BackgroundWork } from './background-work.ts'
import { deliverEvents } from './metering.ts'

export const billingWork: BackgroundWork = {
  handlers: {
    metering: ({ ids }, env) => deliverEvents(env, ids),
    'charge.annul': ({ call }, env) => getTill(env, call.accountId).annul(call),
  },
  tasks: [resendEvents, removeExpiredAnswers, trimLedger],
}
