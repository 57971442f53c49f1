import type { Env, Job, JobTypes } from '../../shared/platform/env.ts'
import type { Bound } from './bindings.ts'

/** One area's background work. All of it can be repeated safely. */
export interface BackgroundWork {
  /** A handler that throws gets its message again, and in the end the dead-letter queue keeps it. */
  handlers: { [Type in keyof JobTypes]?: (job: Job<Type>, env: Env<Bound>) => Promise<unknown> }
  /** Run every minute. */
  tasks: ((env: Env<Bound>) => Promise<unknown>)[]
}
