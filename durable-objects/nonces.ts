import { DurableObject } from 'cloudflare:workers'
import type { NonceStore } from '../shared/checks/agent/tap/nonces.ts'
import type { Env } from '../shared/platform/env.ts'

/** One share of the nonces that have been used. No reply leaves an object before its writes are durable. */
export class NonceObject extends DurableObject<Env> implements NonceStore {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env)
    state.storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS nonces (id TEXT PRIMARY KEY, keep_until INTEGER NOT NULL, retry_id TEXT) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS nonces_by_time ON nonces (keep_until)`)
  }

  async spend(id: string, keepUntil: number, retryId?: string): Promise<boolean> {
    const { sql } = this.ctx.storage
    sql.exec('DELETE FROM nonces WHERE keep_until < ?', Date.now())
    // Null equals nothing, so a use without an id has no retries.
    const spending = `INSERT INTO nonces VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET retry_id = retry_id WHERE retry_id = excluded.retry_id RETURNING id`
    return sql.exec(spending, id, keepUntil, retryId ?? null).toArray().length === 1
  }
}
