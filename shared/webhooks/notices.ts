import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { pack } from '../platform/packing.ts'
import { getVault } from '../platform/vault.ts'

export const NOTICE_TYPES = [
  'asset.matched',
  'asset.exposed',
  'finding',
  'analysis.completed',
  'test',
  'watch.completed',
  'watch.changed',
  'watch.paused',
] as const
export type NoticeType = (typeof NOTICE_TYPES)[number]

/** In SQL, the events that go before a flood of matches. The indexes that serve it spell it the same way. */
export const IS_URGENT = `type <> 'asset.matched'`

/** An event on its way to an account's webhook. */
export interface Notice {
  /** The same for every attempt to raise the same event. */
  id: string
  accountId: string
  type: NoticeType
  payload: Record<string, unknown>
}

declare module '../platform/env.ts' {
  interface JobTypes {
    'notices.relay': Record<never, never>
  }
}

/** Puts notices in the outbox, for accounts that have a webhook. Commit it together with their cause. */
export function insertNotices(env: Env<'ACCOUNTS'>, notices: Notice[]): D1PreparedStatement {
  const rows = notices.map(({ id, accountId, type, payload }) => [
    id,
    accountId,
    type,
    pack(getVault(env), 'notice', JSON.stringify(payload)),
  ])
  return env.ACCOUNTS.prepare(
    `INSERT OR IGNORE INTO notices (id, account_id, type, payload_sealed, created_at)
     SELECT value->>0, value->>1, value->>2, value->>3, ?2 FROM json_each(?1)
     JOIN accounts ON accounts.id = value->>1 AND wants_notices AND active`,
  ).bind(JSON.stringify(rows), Date.now())
}

/** Has the outbox relayed now. If this fails, the next scheduled run does it. */
export async function requestRelay(env: Env<'JOBS'>): Promise<void> {
  await env.JOBS.send({ type: 'notices.relay' }).catch((error) => logError('notices.send_failed', error))
}

export async function notify(env: Env<'ACCOUNTS' | 'JOBS'>, notices: Notice[]): Promise<void> {
  const { meta } = await insertNotices(env, notices).run()
  if (meta.changes > 0) await requestRelay(env)
}
