import { DurableObject } from 'cloudflare:workers'
import type { BudgetObject, BudgetRequest } from '../shared/egress/budget.ts'
import type { Limit } from '../shared/egress/limits.ts'
import { getLookBackMs, getWait, type Spend } from '../shared/egress/rationing.ts'
import type { Env } from '../shared/platform/env.ts'

/** Someone who was refused this recently is still waiting. */
const WAITING_MS = 60_000

export class ProviderBudgetObject extends DurableObject<Env> implements BudgetObject {
  /** Oldest first; a copy of the table. */
  readonly #spends: Spend[]
  readonly #refusedAt = new Map<string, number>()

  constructor(state: DurableObjectState, env: Env) {
    super(state, env)
    const { sql } = state.storage
    sql.exec('CREATE TABLE IF NOT EXISTS spends (at INTEGER NOT NULL, party TEXT NOT NULL, unpaid INTEGER NOT NULL)')
    sql.exec('CREATE INDEX IF NOT EXISTS spends_by_time ON spends (at)')
    this.#spends = sql
      .exec<{ at: number; party: string; unpaid: number }>('SELECT * FROM spends ORDER BY at')
      .toArray()
      .map(({ at, party, unpaid }) => ({ at, party, unpaid: unpaid === 1 }))
  }

  async take({ party, unpaid = false, spare }: BudgetRequest, limits: Limit[]): Promise<number> {
    const now = Date.now()
    const paused = (this.ctx.storage.kv.get<number>('paused-until') ?? 0) - now
    if (paused > 0 || limits.length === 0) return Math.max(0, paused)

    this.#forget(now, getLookBackMs(limits))
    this.#refusedAt.delete(party)
    const wait = getWait({ at: now, party, unpaid, spare }, this.#spends, limits, this.#refusedAt.size)
    if (wait === 0) {
      this.#spends.push({ at: now, party, unpaid })
      this.ctx.storage.sql.exec('INSERT INTO spends VALUES (?, ?, ?)', now, party, Number(unpaid))
    } else if (!unpaid && !spare) {
      this.#refusedAt.set(party, now)
    }
    return wait
  }

  async pause(ms: number): Promise<void> {
    const { kv } = this.ctx.storage
    kv.put('paused-until', Math.max(kv.get<number>('paused-until') ?? 0, Date.now() + ms))
  }

  #forget(now: number, keepMs: number): void {
    for (const [party, at] of this.#refusedAt) if (at < now - WAITING_MS) this.#refusedAt.delete(party)
    const firstKept = this.#spends.findIndex((spend) => spend.at >= now - keepMs)
    const forgotten = this.#spends.splice(0, firstKept === -1 ? this.#spends.length : firstKept)
    if (forgotten.length > 0) this.ctx.storage.sql.exec('DELETE FROM spends WHERE at < ?', now - keepMs)
  }
}
