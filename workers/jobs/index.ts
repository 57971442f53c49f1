import type { Env, Job } from '../../shared/platform/env.ts'
import { logError } from '../../shared/platform/log.ts'
import { billingDuty } from './billing.ts'
import { corpusDuty } from './corpus.ts'
import { monitoringDuty } from './monitoring.ts'

const duties = [billingDuty, corpusDuty, monitoringDuty]
const handlers: Record<string, (job: Job, env: Env) => Promise<unknown>> = Object.assign(
  {},
  ...duties.map((duty) => duty.handlers),
)

const LONGEST_RETRY_DELAY_SECONDS = 3600

async function consume(message: Message<Job>, env: Env): Promise<void> {
  try {
    const handle = handlers[message.body.type]
    if (!handle) throw new Error('No handler for this job')
    await handle(message.body, env)
    message.ack()
  } catch (error) {
    logError('job.failed', error, { job: message.body.type, attempts: message.attempts })
    message.retry({ delaySeconds: Math.min(2 ** (message.attempts - 1), LONGEST_RETRY_DELAY_SECONDS) })
  }
}

export default {
  async queue(batch, env): Promise<void> {
    await Promise.all(batch.messages.map((message) => consume(message, env)))
  },
  async scheduled(_controller, env): Promise<void> {
    const tasks = duties.flatMap((duty) => duty.tasks)
    await Promise.all(
      tasks.map((task) => task(env).catch((error) => logError('task.failed', error, { task: task.name }))),
    )
  },
} satisfies ExportedHandler<Env, Job>
