import { Buffer } from 'node:buffer'

/** The low five bits of each of four bytes. They are the same for a letter in both cases. */
const FOLD = 0x1f1f1f1f
const BLOCK = 2 ** 14

interface Link<Entry> {
  entry: Entry
  /** As many of those characters as the keyword has, which `mask` selects. They tell `consul` from `const`. */
  fifthToEighth: number
  mask: number
  next: Link<Entry> | undefined
}

/** Finds many keywords in one pass, by a hash of the next four characters that ignores case. */
export class KeywordIndex<Entry extends { keyword: string }> {
  readonly #chains: (Link<Entry> | undefined)[] = [undefined]
  /** From a hash to its chain; 0 for none. */
  readonly #table = new Uint16Array(2 ** 18)
  /** The low byte of each character of one block of the text, since four bytes can be read at once. */
  readonly #block = Buffer.alloc(BLOCK + 7)
  readonly #view = new DataView(this.#block.buffer, this.#block.byteOffset)

  constructor(entries: Entry[]) {
    for (const entry of entries.toReversed()) {
      const { keyword } = entry
      const fifthToEighth = pack(keyword.slice(4))
      const mask = pack('\x7f'.repeat(keyword.length).slice(4))
      // Anything may follow a keyword of three characters.
      for (let fourth = 0; fourth < (keyword.length > 3 ? 1 : 32); fourth++) {
        const slot = hash(pack(keyword) | (fourth << 24))
        const next = this.#chains[this.#table[slot] ?? 0]
        this.#table[slot] = this.#chains.push({ entry, fifthToEighth, mask, next }) - 1
      }
    }
  }

  /** Calls `visit` wherever a keyword stands, and now and then where one only seems to. Entries keep their order. */
  search(text: string, visit: (entry: Entry, position: number) => void): void {
    const [view, table] = [this.#view, this.#table]
    for (let offset = 0; offset < text.length; offset += BLOCK) {
      const end = Math.min(BLOCK, this.#block.write(text.slice(offset, offset + BLOCK + 7), 'latin1'))
      for (let at = skipMisses(view, table, 0, end); at < end; at = skipMisses(view, table, at + 1, end)) {
        const next = view.getInt32(at + 4, true)
        for (let link = this.#chains[table[hash(view.getInt32(at, true))] ?? 0]; link; link = link.next) {
          if ((next & link.mask) !== link.fifthToEighth) continue
          if (mayStand(text, offset + at, link.entry.keyword)) visit(link.entry, offset + at)
        }
      }
    }
  }
}

/** The first four characters as the block has them, folded. */
function pack(text: string): number {
  return (
    (text.charCodeAt(0) | (text.charCodeAt(1) << 8) | (text.charCodeAt(2) << 16) | (text.charCodeAt(3) << 24)) & FOLD
  )
}

function hash(fourBytes: number): number {
  return Math.imul(fourBytes & FOLD, -0x61c8864f) >>> 14
}

/** A function of its own, so that the loop which takes most of the time stays small. */
function skipMisses(view: DataView, table: Uint16Array, from: number, end: number): number {
  let at = from
  while (at < end && table[hash(view.getInt32(at, true))] === 0) at++
  return at
}

function mayStand(text: string, position: number, keyword: string): boolean {
  if (position + keyword.length > text.length) return false
  for (let offset = keyword.length - 1; offset >= 0; offset--) {
    if ((text.charCodeAt(position + offset) ^ keyword.charCodeAt(offset)) & ~32) return false
  }
  return true
}
