/** Numbers under 32-bit hashes. It holds half a million in 12 MB, a fraction of what a `Map` of lists would take. */
export class HashTable {
  /** Three bits of one word for each hash. It is small enough to stay in the processor's cache, and ends most searches. */
  readonly #filter: Int32Array
  /** Pairs of a hash and its latest entry, each in the first free slot from the one that the hash names. */
  readonly #slots: Int32Array
  /** Pairs of a value and the entry before it under the same hash. */
  readonly #entries: Int32Array
  readonly #shift: number
  #latest = 0

  constructor(capacity: number) {
    const bits = Math.max(8, Math.ceil(Math.log2(1.2 * capacity)))
    this.#shift = 32 - bits
    this.#filter = new Int32Array(2 ** (bits - 3))
    this.#slots = new Int32Array(2 ** (bits + 1))
    this.#entries = new Int32Array(2 * (capacity + 1))
  }

  add(hash: number, value: number): void {
    const word = hash >>> (this.#shift + 3)
    this.#filter[word] = (this.#filter[word] ?? 0) | toBits(hash)
    const slot = this.#findSlot(hash)
    this.#latest += 2
    this.#entries[this.#latest] = value
    this.#entries[this.#latest + 1] = this.#slots[slot + 1] ?? 0
    this.#slots[slot] = hash
    this.#slots[slot + 1] = this.#latest
  }

  /** Adds the values under the hash to `found`. */
  collect(hash: number, found: number[]): void {
    if (~(this.#filter[hash >>> (this.#shift + 3)] ?? 0) & toBits(hash)) return
    for (let entry = this.#slots[this.#findSlot(hash) + 1]; entry; entry = this.#entries[entry + 1]) {
      found.push(this.#entries[entry] ?? 0)
    }
  }

  #findSlot(hash: number): number {
    const slots = this.#slots
    let slot = 2 * (hash >>> this.#shift)
    while (slots[slot + 1] && slots[slot] !== hash) slot = (slot + 2) & (slots.length - 1)
    return slot
  }
}

function toBits(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b)
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17))
}
