/** Numbers under 32-bit hashes. It holds a million in 20 MB, a fraction of what a `Map` of lists would take. */
export class HashTable {
  /** Three bits of one word for each hash. It is small enough to stay in the processor's cache, and ends most searches. */
  readonly #filter: Int32Array
  /** For each bucket its latest entry, where an entry is three numbers: a hash, a value and the entry before. */
  readonly #buckets: Int32Array
  readonly #entries: Int32Array
  readonly #shift: number
  #latest = 0

  constructor(capacity: number) {
    const bits = Math.max(8, Math.ceil(Math.log2(capacity)))
    this.#shift = 32 - bits
    this.#buckets = new Int32Array(2 ** bits)
    this.#filter = new Int32Array(2 ** (bits - 2))
    this.#entries = new Int32Array(3 * (capacity + 1))
  }

  add(hash: number, value: number): void {
    const word = hash >>> (this.#shift + 2)
    this.#filter[word] = (this.#filter[word] ?? 0) | toBits(hash)
    this.#latest += 3
    this.#entries[this.#latest] = hash
    this.#entries[this.#latest + 1] = value
    this.#entries[this.#latest + 2] = this.#buckets[hash >>> this.#shift] ?? 0
    this.#buckets[hash >>> this.#shift] = this.#latest
  }

  /** Adds the values under the hash to `found`, unless they are there. */
  collect(hash: number, found: number[]): void {
    if (~(this.#filter[hash >>> (this.#shift + 2)] ?? 0) & toBits(hash)) return
    for (let entry = this.#buckets[hash >>> this.#shift]; entry; entry = this.#entries[entry + 2]) {
      const value = this.#entries[entry + 1] ?? 0
      if (this.#entries[entry] === hash && !found.includes(value)) found.push(value)
    }
  }
}

function toBits(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b)
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17))
}
