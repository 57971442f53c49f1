import type { Env, Job } from '../../shared/platform/env.ts'
import { logError } from '../../shared/platform/log.ts'
import { billingWork } from './billing.ts'
import type { Bound } from './bindings.ts'
import { corpusWork } from './corpus.ts'
import { feedWork } from './feeds.ts'
import { monitoringWork } from './monitoring.ts'

const areas = [billingWork, feedWork, corpusWork, monitoringWork]
const handlers: Record<string, (job: Job, env: Env<Bound>) => Promise<unknown>> = Object.assign(
  {},
  ...areas.map((area) => area.handlers),
)

const LONGEST_RETRY_DELAY_SECONDS = 3600

async function consume(message: Message<Job>, env: Env<Bound>): Promise<void> {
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
    const tasks = areas.flatMap((area) => area.tasks)
    await Promise.all(
      tasks.map((task) => task(env).catch((error) => logError('task.failed', error, { task: task.name }))),
    )
  },
} satisfies ExportedHandler<Env<Bound>, Job>
