import { Buffer } from 'node:buffer'
import type { Cells } from './row.ts'

export interface Batch {
  records: Cells[]
  /** The line of each record. */
  lines: number[]
}

const MOST_RECORDS = 5000
/** Half of what the route takes, so that one more record of any size fits. */
const MOST_BYTES = 4 * 2 ** 20

/** Gathers records into batches, and sends them in order, one while the next is being gathered. */
export class Batcher {
  readonly #send: (batch: Batch) => Promise<void>
  #batch: Batch = { records: [], lines: [] }
  #bytes = 0
  #inFlight: Promise<void> = Promise.resolve()

  constructor(send: (batch: Batch) => Promise<void>) {
    this.#send = send
  }

  async add(record: Cells, line: number): Promise<void> {
    const bytes = Buffer.byteLength(JSON.stringify(record)) + 1
    if (this.#batch.records.length === MOST_RECORDS || this.#bytes + bytes > MOST_BYTES) await this.#dispatch()
    this.#batch.records.push(record)
    this.#batch.lines.push(line)
    this.#bytes += bytes
  }

  async finish(): Promise<void> {
    await this.#dispatch()
    await this.#inFlight
  }

  async #dispatch(): Promise<void> {
    await this.#inFlight
    if (this.#batch.records.length === 0) return
    this.#inFlight = this.#send(this.#batch)
    // A failure is thrown where it is next awaited.
    this.#inFlight.catch(() => {})
    this.#batch = { records: [], lines: [] }
    this.#bytes = 0
  }
}
