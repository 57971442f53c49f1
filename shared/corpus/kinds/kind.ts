import type { Env } from '../../platform/env.ts'
import type { CorpusPart } from '../../verdicts/sources.ts'

export interface WriteOptions {
  source: string
  /** For indicators: false keeps them out of TAXII and MISP. */
  publish?: boolean
  /**
   * For indicators: a feed lists them as active now. Those without a `last_seen` are standing, and an `expires_at`
   * replaces an earlier one only once that is half used.
   */
  current?: boolean
}

/** How one kind of record is kept. */
export interface Store<Parsed> {
  part: CorpusPart
  /** Has a rowid and an indexed `source`, by which `corpus/erase` empties it. Indicators have their own way. */
  table?: string
  /** Gives a function that says why a record that fits its schema still cannot be kept, or null. */
  getVet?(env: Env<'CORPUS'>): Promise<(record: Parsed) => string | null | Promise<string | null>>
  /** Statements that run as one transaction, and change nothing when they run again. */
  write(
    env: Env<'CORPUS'>,
    records: Parsed[],
    options: WriteOptions,
  ): D1PreparedStatement[] | Promise<D1PreparedStatement[]>
}
