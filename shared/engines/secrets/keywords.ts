/** Finds many keywords in one pass, by a rolling hash of three characters that ignores case. */
export class KeywordIndex<Entry extends { keyword: string }> {
  readonly #buckets: Entry[][] = [[]]
  /** From a hash to its bucket; 0 for none. */
  readonly #table = new Uint16Array(2 ** 15)

  constructor(entries: Entry[]) {
    for (const entry of entries) {
      const hash = [0, 1, 2].reduce((sum, index) => roll(sum, entry.keyword.charCodeAt(index)), 0)
      this.#table[hash] ||= this.#buckets.push([]) - 1
      this.#buckets[this.#table[hash] ?? 0]?.push(entry)
    }
  }

  /** Calls `visit` wherever a keyword stands, and now and then where one only seems to. Entries keep their order. */
  search(text: string, visit: (entry: Entry, position: number) => void): void {
    const table = this.#table
    let hash = 0
    for (let index = 0; index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index))
      const bucket = table[hash]
      if (!bucket || index < 2) continue
      for (const entry of this.#buckets[bucket] ?? []) {
        if (mayContinue(text, index - 2, entry.keyword)) visit(entry, index - 2)
      }
    }
  }
}

/** The low five bits of a letter are the same in both cases. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & 0x7fff
}

function mayContinue(text: string, position: number, keyword: string): boolean {
  for (let offset = 3; offset < keyword.length; offset++) {
    if ((text.charCodeAt(position + offset) ^ keyword.charCodeAt(offset)) & 31) return false
  }
  return true
}
