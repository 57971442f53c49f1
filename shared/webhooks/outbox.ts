import pLimit from 'p-limit'
import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { unpack } from '../platform/packing.ts'
import { raceDeadline, SECOND } from '../platform/time.ts'
import { getVault } from '../platform/vault.ts'
import { type Notice, requestRelay } from './notices.ts'
import { RETENTION } from './schedule.ts'
import { getWebhook } from './webhook.ts'

export interface WaitingNotice extends Omit<Notice, 'accountId'> {
  createdAt: number
}

const PAGE_ROWS = 250
const PAGE_BYTES = 500_000
const ACCOUNTS_AT_ONCE = 25
/** The relay shares its queue with metering, so it waits no longer than this for one object. */
const PATIENCE = 3 * SECOND

/** Has each account's object take a page of its notices, and queues another round if any did. */
export async function relayNotices(env: Env<'ACCOUNTS' | 'JOBS' | 'WEBHOOKS'>): Promise<void> {
  const accounts = await env.ACCOUNTS.prepare('SELECT DISTINCT account_id FROM notices').raw<[string]>()
  const tookSome = await pLimit(ACCOUNTS_AT_ONCE).map(accounts.flat(), async (accountId) => {
    try {
      return await raceDeadline(getWebhook(env, accountId).collect(accountId), Date.now() + PATIENCE, () => false)
    } catch (error) {
      logError('notices.relay_failed', error, { account: accountId })
      return false
    }
  })
  if (tookSome.includes(true)) await requestRelay(env)
}

/** An account's oldest notices, bounded in number and in size. */
export async function readNotices(env: Env<'ACCOUNTS'>, accountId: string): Promise<WaitingNotice[]> {
  const { results } = await env.ACCOUNTS.prepare(
    `SELECT id, type, payload_sealed AS sealed, created_at AS createdAt FROM notices WHERE rowid IN (
       SELECT seq FROM (
         SELECT seq, sum(size) OVER (ORDER BY seq) - size AS bytes_before FROM (
           SELECT rowid AS seq, length(payload_sealed) AS size FROM notices
           WHERE account_id = ? ORDER BY rowid LIMIT ${PAGE_ROWS}))
       WHERE bytes_before < ${PAGE_BYTES})
     ORDER BY rowid`,
  )
    .bind(accountId)
    .all<Omit<WaitingNotice, 'payload'> & { sealed: string }>()
  return results.map(({ sealed, ...notice }) => ({
    ...notice,
    payload: JSON.parse(unpack(getVault(env), 'notice', sealed)),
  }))
}

export async function removeNotices(env: Env<'ACCOUNTS'>, notices: WaitingNotice[]): Promise<void> {
  await env.ACCOUNTS.prepare('DELETE FROM notices WHERE id IN (SELECT value FROM json_each(?))')
    .bind(JSON.stringify(notices.map((notice) => notice.id)))
    .run()
}

export async function removeExpiredNotices(env: Env<'ACCOUNTS'>): Promise<void> {
  await env.ACCOUNTS.prepare('DELETE FROM notices WHERE created_at < ?')
    .bind(Date.now() - RETENTION)
    .run()
}

/** Opens or closes the outbox to an account, and drops whatever was raised for an earlier registration. */
export async function resetOutbox(env: Env<'ACCOUNTS'>, accountId: string, { open }: { open: boolean }): Promise<void> {
  await env.ACCOUNTS.batch([
    env.ACCOUNTS.prepare('UPDATE accounts SET wants_notices = ? WHERE id = ?').bind(Number(open), accountId),
    env.ACCOUNTS.prepare('DELETE FROM notices WHERE account_id = ?').bind(accountId),
  ])
}
