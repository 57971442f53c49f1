import { DurableObject } from 'cloudflare:workers'
import type { Allowance, DailyCap } from '../shared/calls/daily-cap.ts'
import type { Env } from '../shared/platform/env.ts'
import { DAY } from '../shared/platform/time.ts'

interface Count {
  used: number
  resetsAt: number
}

export class OpenCapObject extends DurableObject<Env> implements DailyCap {
  /** Nothing is awaited between the read and the write, so concurrent calls cannot share a unit. */
  async take(limit: number): Promise<Allowance & { granted: boolean }> {
    const { used, resetsAt } = this.#read()
    if (used >= limit) return { granted: false, limit, remaining: 0, resetsAt }
    this.ctx.storage.kv.put<Count>('count', { used: used + 1, resetsAt })
    if (used === 0) await this.ctx.storage.setAlarm(resetsAt)
    return { granted: true, limit, remaining: limit - used - 1, resetsAt }
  }

  async peek(limit: number): Promise<Allowance> {
    const { used, resetsAt } = this.#read()
    return { limit, remaining: Math.max(0, limit - used), resetsAt }
  }

  /** A subject who does not come back leaves nothing behind. */
  override async alarm(): Promise<void> {
    const { used, resetsAt } = this.#read()
    await (used === 0 ? this.ctx.storage.deleteAll() : this.ctx.storage.setAlarm(resetsAt))
  }

  #read(): Count {
    const now = Date.now()
    const count = this.ctx.storage.kv.get<Count>('count')
    return count && count.resetsAt > now ? count : { used: 0, resetsAt: now - (now % DAY) + DAY }
  }
}
