// How long the answer of a charged call is kept for its retries.
import type { Env } from '../platform/env.ts'
import { DAY } from '../platform/time.ts'

export const ANSWER_LIFETIME: number = DAY

/** Starts the usual lifetime of answers that were kept without one. */
export async function releaseAnswers(env: Env<'ACCOUNTS'>, ids: string[]): Promise<void> {
  if (ids.length === 0) return
  await env.ACCOUNTS.prepare(
    'UPDATE answers SET expires_at = ? WHERE idempotency_hash IN (SELECT value FROM json_each(?))',
  )
    .bind(Date.now() + ANSWER_LIFETIME, JSON.stringify(ids))
    .run()
}

/** Removes at once the answers whose ids are one of these, then a colon, then anything. */
export function deleteAnswersUnder(env: Env<'ACCOUNTS'>, prefixes: string[]): D1PreparedStatement {
  return env.ACCOUNTS.prepare(
    `DELETE FROM answers WHERE rowid IN (
       SELECT answers.rowid FROM json_each(?)
       CROSS JOIN answers ON idempotency_hash > value || ':' AND idempotency_hash < value || ';')`,
  ).bind(JSON.stringify(prefixes))
}

export async function removeExpiredAnswers(env: Env<'ACCOUNTS'>): Promise<void> {
  await env.ACCOUNTS.prepare(
    'DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers WHERE expires_at < ? LIMIT 50000)',
  )
    .bind(Date.now())
    .run()
}
