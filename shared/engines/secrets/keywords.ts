import { Buffer } from 'node:buffer'

/** The low five bits of each of four bytes. They are the same for a letter in both cases. */
const FOLD = 0x1f1f1f1f
const BLOCK = 2 ** 14
const SLOTS = 2 ** 18

/** The low byte of each character of one block of the text, since four bytes can be read at once. */
const block = Buffer.alloc(BLOCK + 8)
const view = new DataView(block.buffer, block.byteOffset)
/** Where in the block a keyword may start. */
const hits = new Uint16Array(BLOCK + 1)

interface Link<Entry> {
  entry: Entry
  firstFour: number
  /** As many of those characters as the keyword has, which `mask` selects. They tell `consul` from `const`. */
  fifthToEighth: number
  mask: number
  next: Link<Entry> | undefined
}

/** Finds many keywords in one pass, by a hash of the next four characters that ignores case. */
export class KeywordIndex<Entry extends { keyword: string }> {
  readonly #chains: (Link<Entry> | undefined)[] = [undefined]
  /** From a hash to its chain. */
  readonly #table = new Uint16Array(SLOTS)
  /** 1 for a hash that has a chain. */
  readonly #isUsed = new Uint8Array(SLOTS)

  constructor(entries: Entry[]) {
    for (const entry of entries.toReversed()) {
      const { keyword } = entry
      const fifthToEighth = pack(keyword.slice(4))
      const mask = pack('\x7f'.repeat(keyword.length).slice(4))
      // Anything may follow a keyword of three characters.
      for (let fourth = 0; fourth < (keyword.length > 3 ? 1 : 32); fourth++) {
        const firstFour = pack(keyword) | (fourth << 24)
        const slot = hash(firstFour)
        const next = this.#chains[this.#table[slot] ?? 0]
        this.#table[slot] = this.#chains.push({ entry, firstFour, fifthToEighth, mask, next }) - 1
        this.#isUsed[slot] = 1
      }
    }
  }

  /** Calls `visit` wherever a keyword stands, and now and then where one only seems to. Entries keep their order. */
  search(text: string, visit: (entry: Entry, position: number) => void): void {
    for (let offset = 0; offset < text.length; offset += BLOCK) {
      const written = block.write(text.slice(offset, offset + block.length), 'latin1')
      for (const { entry, at } of this.#confirm(listHits(this.#isUsed, Math.min(BLOCK, written))))
        visit(entry, offset + at)
    }
  }

  /** The keywords whose first eight characters stand at one of the hits. */
  #confirm(count: number): { entry: Entry; at: number }[] {
    const confirmed = []
    for (let index = 0; index < count; index++) {
      const at = hits[index] ?? 0
      const firstFour = view.getInt32(at, true) & FOLD
      const nextFour = view.getInt32(at + 4, true)
      for (let link = this.#chains[this.#table[hash(firstFour)] ?? 0]; link; link = link.next) {
        if (firstFour === link.firstFour && (nextFour & link.mask) === link.fifthToEighth)
          confirmed.push({ entry: link.entry, at })
      }
    }
    return confirmed
  }
}

/** Most of a scan's time is spent here, so the loop has no branch to mispredict: a miss is written over. */
function listHits(isUsed: Uint8Array, end: number): number {
  let count = 0
  for (let at = 0; at < end; at++) {
    hits[count] = at
    count += isUsed[hash(view.getInt32(at, true))] as number
  }
  return count
}

/** The first four characters as the block has them, folded. */
function pack(text: string): number {
  return [...text.slice(0, 4)].reduce((sum, sign, index) => sum | (sign.charCodeAt(0) << (8 * index)), 0) & FOLD
}

function hash(fourBytes: number): number {
  return Math.imul(fourBytes & FOLD, -0x61c8864f) >>> 14
}
