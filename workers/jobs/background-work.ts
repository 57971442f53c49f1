import type { Env, Job, JobTypes } from '../../shared/platform/env.ts'

/** One area's background work. All of it can be repeated safely. */
export interface BackgroundWork {
  /** A handler that throws gets its message again, and in the end the dead-letter queue keeps it. */
  handlers: { [Type in keyof JobTypes]?: (job: Job<Type>, env: Env) => Promise<unknown> }
  /** Run every minute. */
  tasks: ((env: Env) => Promise<unknown>)[]
}
