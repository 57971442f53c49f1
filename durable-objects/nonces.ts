import { DurableObject } from 'cloudflare:workers'
import type { Env } from '../shared/platform/env.ts'
import type { NonceStore } from '../shared/signatures/nonces.ts'

/** One share of the nonces that have been used. No reply leaves an object before its writes are durable. */
export class NonceObject extends DurableObject<Env> implements NonceStore {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env)
    state.storage.sql.exec(`
      CREATE TABLE IF NOT EXISTS nonces (id TEXT PRIMARY KEY, keep_until INTEGER NOT NULL) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS nonces_by_time ON nonces (keep_until)`)
  }

  async spend(id: string, keepUntil: number): Promise<boolean> {
    const { sql } = this.ctx.storage
    sql.exec('DELETE FROM nonces WHERE keep_until < ?', Date.now())
    return sql.exec('INSERT OR IGNORE INTO nonces VALUES (?, ?) RETURNING id', id, keepUntil).toArray().length === 1
  }
}
