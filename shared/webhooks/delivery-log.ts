import { pack, unpack } from '../platform/packing.ts'
import type { Settings } from '../platform/settings.ts'
import { getVault } from '../platform/vault.ts'
import type { WebhookEvent } from './event.ts'
import { IS_URGENT } from './notices.ts'
import { getRetryTime, RETENTION } from './schedule.ts'
import type { Attempt, Delivery, DeliveryQuery, DeliveryStatus } from './webhook.ts'

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS deliveries (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    body_sealed TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    attempts INTEGER NOT NULL DEFAULT 0,
    history TEXT NOT NULL DEFAULT '[]',
    -- How often the success of another event has brought it forward.
    hurried INTEGER NOT NULL DEFAULT 0,
    -- The first attempt since it was added or replayed.
    first_attempt_at INTEGER,
    -- Set exactly while it is pending.
    next_at INTEGER,
    created_at INTEGER NOT NULL
  );
  CREATE INDEX IF NOT EXISTS deliveries_due ON deliveries (next_at) WHERE next_at IS NOT NULL;
  CREATE INDEX IF NOT EXISTS deliveries_urgent ON deliveries (next_at) WHERE next_at IS NOT NULL AND ${IS_URGENT};
  CREATE INDEX IF NOT EXISTS deliveries_by_status ON deliveries (status);
  CREATE INDEX IF NOT EXISTS deliveries_by_age ON deliveries (created_at);`

const ATTEMPTS_KEPT = 10
/** An event that the receiver always refuses would otherwise be sent again after every success. */
const MOST_HURRIES = 5

type Row = Pick<Delivery, 'seq' | 'id' | 'type' | 'status' | 'attempts'> & {
  body_sealed: string
  history: string
  first_attempt_at: number | null
  next_at: number | null
  created_at: number
}

/** An account's events, in its object's own database: the queue, the log, and the memory that drops a repeat. */
export class DeliveryLog {
  readonly #sql: SqlStorage
  readonly #settings: Settings

  constructor(sql: SqlStorage, settings: Settings) {
    this.#sql = sql
    this.#settings = settings
    sql.exec(SCHEMA)
  }

  add({ id, type, body }: WebhookEvent, createdAt: number): void {
    const sealed = pack(getVault(this.#settings), 'webhook-event', body)
    const insert =
      'INSERT OR IGNORE INTO deliveries (id, type, body_sealed, next_at, created_at) VALUES (?, ?, ?, ?, ?)'
    this.#sql.exec(insert, id, type, sealed, Date.now(), createdAt)
  }

  /** The ids of what should be sent now: the urgent ones first, and otherwise the longest waiting. */
  listDue(limit: number): string[] {
    const due = (index: string, condition: string) => {
      const query = `SELECT id FROM deliveries INDEXED BY ${index} WHERE next_at <= ? AND ${condition} ORDER BY next_at, seq LIMIT ?`
      return Array.from(this.#sql.exec<Pick<Row, 'id'>>(query, Date.now(), limit), (row) => row.id)
    }
    return [...new Set([...due('deliveries_urgent', IS_URGENT), ...due('deliveries_due', 'true')])].slice(0, limit)
  }

  get(id: string): Delivery {
    return this.#toDelivery(this.#sql.exec<Row>('SELECT * FROM deliveries WHERE id = ?', id).one())
  }

  list({ beforeSeq, limit, status }: DeliveryQuery): Delivery[] {
    const filter = status ? 'status = ?3' : '?3 IS NULL'
    const page = `SELECT * FROM deliveries WHERE seq < ?1 AND ${filter} ORDER BY seq DESC LIMIT ?2`
    return Array.from(this.#sql.exec<Row>(page, beforeSeq, limit, status ?? null), (row) => this.#toDelivery(row))
  }

  /** An event that was cancelled while the attempt was under way is not tried again. */
  record(id: string, attempt: Attempt): void {
    const [row] = this.#sql.exec<Row>('SELECT * FROM deliveries WHERE id = ?', id)
    if (!row) return
    const firstAttemptAt = row.first_attempt_at ?? attempt.at
    const nextAt = attempt.error && row.status === 'pending' ? getRetryTime(firstAttemptAt, Date.now()) : null
    let status: DeliveryStatus = attempt.error ? row.status : 'delivered'
    if (status === 'pending' && nextAt === null) status = 'failed'
    this.#sql.exec(
      'UPDATE deliveries SET status = ?, next_at = ?, first_attempt_at = ?, history = ?, attempts = attempts + 1 WHERE id = ?',
      status,
      nextAt,
      firstAttemptAt,
      JSON.stringify([...JSON.parse(row.history), attempt].slice(-ATTEMPTS_KEPT)),
      id,
    )
  }

  /** Makes waiting retries due, now that the receiver is likely to take them. */
  hurry(): void {
    const update = 'UPDATE deliveries SET next_at = ?1, hurried = hurried + 1 WHERE next_at > ?1 AND hurried < ?2'
    this.#sql.exec(update, Date.now(), MOST_HURRIES)
  }

  cancelPending(): void {
    this.#sql.exec(`UPDATE deliveries SET status = 'cancelled', next_at = NULL WHERE status = 'pending'`)
  }

  /** Starts one event over, or all that failed or were cancelled. Returns how many. */
  restart(id: string | undefined): number {
    const filter = id === undefined ? `status IN ('failed', 'cancelled') AND ?2 IS NULL` : 'id = ?2'
    const update = `UPDATE deliveries SET status = 'pending', next_at = ?1, first_attempt_at = NULL, hurried = 0`
    return this.#sql.exec(`${update} WHERE ${filter} RETURNING 1`, Date.now(), id ?? null).toArray().length
  }

  removeExpired(): void {
    this.#sql.exec('DELETE FROM deliveries WHERE created_at <= ?', Date.now() - RETENTION)
  }

  /** When the next attempt or expiry is due; null for an empty log. */
  getNextDueTime(): number | null {
    const next = `SELECT min(at) AS at FROM (
      SELECT min(next_at) AS at FROM deliveries WHERE next_at IS NOT NULL
      UNION ALL SELECT min(created_at) + ? FROM deliveries)`
    return this.#sql.exec<{ at: number | null }>(next, RETENTION).one().at
  }

  #toDelivery({ seq, id, type, status, attempts, ...row }: Row): Delivery {
    const body = unpack(getVault(this.#settings), 'webhook-event', row.body_sealed)
    const history = JSON.parse(row.history)
    return { seq, id, type, status, attempts, history, body, createdAt: row.created_at, nextAt: row.next_at }
  }
}
