import type { Buffer } from 'node:buffer'
import packet from 'dns-packet'
import { raceDeadline, SECOND } from '../../platform/time.ts'
import { type Reading, unanswered } from '../../verdicts/reading.ts'
import { type Connection, openConnection, type ResolverAddress } from './connection.ts'
import { type DnsAnswer, type RecordType, type Resolver, toDnsAnswer } from './resolver.ts'

interface Query {
  name: string
  type: RecordType
  frame: Uint8Array
  settle(reading: Reading<DnsAnswer>): void
}

const TIMEOUT = 4 * SECOND
/** After this many connections in a row that ended without one answer, the resolver counts as down. */
const BARREN_CONNECTIONS = 2
const CODE_BITS = 0xf

const down = () => unanswered('dns', 'failed', 'could not be reached over TCP')

/** Many queries in flight on one connection, which is opened again whenever the resolver closes it. */
export class PipelinedResolver implements Resolver {
  readonly lanes = 160
  readonly #address: ResolverAddress
  readonly #deadline: number
  readonly #pending = new Map<number, Query>()
  #connection: Connection | null = null
  #lastId = 0
  #barren = 0
  #replies = 0
  #isClosed = false

  constructor(address: ResolverAddress, deadline: number) {
    this.#address = address
    this.#deadline = deadline
  }

  async resolve(name: string, type: RecordType): Promise<Reading<DnsAnswer>> {
    if (this.#isClosed) return down()
    // A sweep sends far fewer than 65,536 queries, so a late reply never meets a reused id.
    const id = ++this.#lastId & 0xffff
    const frame = packet.streamEncode({
      type: 'query',
      id,
      flags: packet.RECURSION_DESIRED,
      questions: [{ name, type }],
    })
    const { promise, resolve: settle } = Promise.withResolvers<Reading<DnsAnswer>>()
    this.#pending.set(id, { name, type, frame, settle })
    this.#connect().send(frame)

    const repliesBefore = this.#replies
    const reading = await raceDeadline(promise, Math.min(this.#deadline, Date.now() + TIMEOUT), () => {
      // Silence on every query for this long is a dead connection, not a slow name.
      if (this.#replies === repliesBefore) this.close()
      return unanswered('dns', 'timeout', 'did not answer in time')
    })
    this.#pending.delete(id)
    return reading
  }

  close(): void {
    this.#isClosed = true
    this.#connection?.close()
    this.#connection = null
    for (const query of this.#pending.values()) query.settle(down())
  }

  #connect(): Connection {
    this.#connection ??= openConnection(this.#address, {
      onMessage: (message) => this.#receive(message),
      onEnd: () => this.#reconnect(),
    })
    return this.#connection
  }

  #reconnect(): void {
    this.#connection = null
    if (this.#isClosed || ++this.#barren > BARREN_CONNECTIONS) this.close()
    else for (const { frame } of this.#pending.values()) this.#connect().send(frame)
  }

  /** Replies come in any order. One that cannot be decoded throws, which ends the connection. */
  #receive(message: Buffer): void {
    const { id = 0, type, flags = 0, questions = [], answers = [] } = packet.decode(message)
    const query = this.#pending.get(id)
    if (!query || type !== 'response' || questions.some(({ name }) => name.toLowerCase() !== query.name)) return
    this.#pending.delete(id)
    this.#barren = 0
    this.#replies++
    const addresses = answers.flatMap((record) => (record.type === query.type ? [record.data] : []))
    query.settle(toDnsAnswer(flags & CODE_BITS, addresses))
  }
}
