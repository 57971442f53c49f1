import { getRestraints, type Tally, WINDOW_MINUTES } from '../shared/billing/restraints.ts'
import type { Restraints } from '../shared/egress/budget.ts'
import { MINUTE, SECOND } from '../shared/platform/time.ts'
import type { Provider } from '../shared/verdicts/sources.ts'

/** Verdicts are counted in memory for this long, so that a busy account costs few writes. */
const FLUSH_MS = 5 * SECOND
/** Stands for verdicts in the column of sources. */
const VERDICTS = ''

const getMinute = () => Math.floor(Date.now() / MINUTE)

/** A till's count, over the last hour, of each party's verdicts and of the free work that providers did for it. */
export class FreeWorkLog {
  readonly #sql: SqlStorage
  readonly #verdicts = new Map<string, number>()
  #flushedAt = 0
  #trimmedMinute = 0

  constructor(sql: SqlStorage) {
    this.#sql = sql
    sql.exec(
      `CREATE TABLE IF NOT EXISTS tallies (party TEXT, minute INTEGER, source TEXT, calls INTEGER NOT NULL,
         PRIMARY KEY (party, minute, source)) WITHOUT ROWID`,
    )
  }

  noteVerdict(party: string): void {
    this.#verdicts.set(party, (this.#verdicts.get(party) ?? 0) + 1)
    if (Date.now() - this.#flushedAt < FLUSH_MS) return
    this.#add([...this.#verdicts].map(([one, calls]) => [one, VERDICTS, calls]))
    this.#verdicts.clear()
    this.#flushedAt = Date.now()
  }

  noteFreeCall(party: string, sources: Provider[]): void {
    this.#add(sources.map((source) => [party, source, 1]))
  }

  getRestraints(party: string): Restraints | undefined {
    const minute = getMinute()
    const stored = this.#sql.exec<Tally & Record<string, SqlStorageValue>>(
      'SELECT minute, nullif(source, ?) AS source, calls FROM tallies WHERE party = ? AND minute > ?',
      VERDICTS,
      party,
      minute - WINDOW_MINUTES,
    )
    return getRestraints([...stored, { minute, source: null, calls: this.#verdicts.get(party) ?? 0 }], minute)
  }

  #add(rows: [party: string, source: string, calls: number][]): void {
    const minute = getMinute()
    this.#sql.exec(
      `INSERT INTO tallies SELECT value->>0, ?, value->>1, value->>2 FROM json_each(?) WHERE true
       ON CONFLICT DO UPDATE SET calls = calls + excluded.calls`,
      minute,
      JSON.stringify(rows),
    )
    if (minute - this.#trimmedMinute < WINDOW_MINUTES) return
    this.#sql.exec('DELETE FROM tallies WHERE minute <= ?', minute - WINDOW_MINUTES)
    this.#trimmedMinute = minute
  }
}
