import type { Env } from '../platform/env.ts'
import { countSetting } from '../platform/settings.ts'
import { DAY, toDay } from '../platform/time.ts'

const ROWS_PER_STEP = 5000
const STEPS_PER_RUN = 20

/**
 * Folds old ledger rows into one carry-forward row per account, so that a balance still equals the sum of its rows.
 * Rows with an undelivered event or a payment reference stay.
 */
export async function trimLedger(env: Env<'ACCOUNTS'>): Promise<void> {
  const now = Date.now()
  // A reversal may follow its charge for as long as the queue retries.
  const cutoff = now - Math.max(15, countSetting(env, 'LEDGER_RETENTION_DAYS')) * DAY
  const expired = `SELECT seq FROM ledger WHERE reference IS NULL AND kind <> 'carry_forward' AND created_at < ?1
    AND coalesce(event, '') NOT IN ('pending', 'sending') ORDER BY created_at LIMIT ${ROWS_PER_STEP}`
  for (let step = 0; step < STEPS_PER_RUN; step++) {
    const [, removed] = await env.ACCOUNTS.batch([
      env.ACCOUNTS.prepare(
        `INSERT INTO ledger (id, account_id, kind, delta, owed_delta, day, created_at)
         SELECT 'carry:' || account_id, account_id, 'carry_forward', sum(delta), sum(owed_delta), ?2, ?1
         FROM ledger WHERE seq IN (${expired}) AND +account_id IS NOT NULL GROUP BY account_id
         ON CONFLICT (id) DO UPDATE SET delta = delta + excluded.delta, owed_delta = owed_delta + excluded.owed_delta,
           day = excluded.day, created_at = excluded.created_at`,
      ).bind(cutoff, toDay(cutoff)),
      env.ACCOUNTS.prepare(`DELETE FROM ledger WHERE seq IN (${expired})`).bind(cutoff),
    ])
    if ((removed?.meta.changes ?? 0) < ROWS_PER_STEP) return
  }
}
