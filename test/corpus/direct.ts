import type { Env } from '../../shared/platform/env.ts'
import type { Stack } from '../support/stack.ts'

/**
 * Lets the corpus's functions run in the test's process on the stack's real database, for what only feeds, monitoring
 * and the cron call. It records their SQL and the jobs that they send.
 */
export async function connect(stack: Stack) {
  const database = await stack.getMiniflare().getD1Database('CORPUS', 'redshank-jobs')
  const statements = new Map<string, unknown[]>()
  const jobs: unknown[] = []
  const CORPUS = {
    batch: (batch: any[]) => database.batch(batch.map((one) => one.unbound ?? one)),
    prepare(sql: string) {
      const unbound = database.prepare(sql)
      statements.set(sql, statements.get(sql) ?? [])
      const bind = (...values: unknown[]) => {
        statements.set(sql, values)
        return unbound.bind(...values)
      }
      return { unbound, bind }
    },
  }
  const env = { ...stack.getSettings(), CORPUS, JOBS: { send: async (job: unknown) => jobs.push(job) } }
  return { env: env as unknown as Env, statements, jobs }
}
