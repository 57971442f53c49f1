import { HashTable } from './hash-table.ts'

/** What holds for two texts holds for their starts too, and a long text has too many remnants. */
const LONGEST_INDEXED = 10

export interface Indexed {
  text: string
  /** The most edits that it is to be found with: 0, 1 or 2. */
  edits: number
}

/** Which pieces of a text are searched, and with how many edits. */
export interface Allowance {
  /** The length of the shortest piece that starts here. */
  shortest(start: number): number
  within(start: number, end: number): number
  /** The most edits of any long piece that starts here. */
  from(start: number): number
}

/**
 * Finds the terms that are near a piece of text, in a time that hardly depends on how many there are. Two texts that
 * are n edits apart are equal once at most n characters are dropped from each, so the hash of every such remnant of a
 * term is stored. What it finds must still be compared.
 */
export class TermIndex<Term extends Indexed> {
  readonly #terms: Term[]
  /** Most terms that are found are ruled out by these two, which are quicker to reach than the terms. */
  readonly #lengths: Uint8Array
  readonly #edits: Uint8Array
  /** One for each number of edits, since most pieces are searched with none, and that table is by far the smallest. */
  readonly #tables: HashTable[]

  constructor(terms: Term[]) {
    this.#terms = terms
    this.#lengths = Uint8Array.from(terms, ({ text }) => text.length)
    this.#edits = Uint8Array.from(terms, ({ edits }) => edits)
    this.#tables = [0, 1, 2].map((most) => {
      const getDrops = ({ edits }: Term) => Math.min(most, edits)
      const getEnd = ({ text }: Term) => Math.min(text.length, LONGEST_INDEXED)
      const table = new HashTable(terms.reduce((sum, term) => sum + countRemnants(getEnd(term), getDrops(term)), 0))
      terms.forEach((term, at) => {
        const count = hashRemnants(hashPrefixes(term.text), 0, getEnd(term), getDrops(term))
        for (let remnant = 0; remnant < count; remnant++) table.add(REMNANTS[remnant] ?? 0, at)
      })
      return table
    })
  }

  /** For every piece of the text, visits the terms that may be within its allowance of edits. */
  search(text: string, allowance: Allowance, visit: (term: Term, start: number, end: number) => void): void {
    const prefixes = hashPrefixes(text)
    const found: number[] = []
    for (let start = 0; start < text.length; start++) {
      for (let end = start + allowance.shortest(start); end <= Math.min(text.length, start + LONGEST_INDEXED); end++) {
        // All longer pieces start as the longest that is indexed, so one search serves them all.
        const isClipped = end - start === LONGEST_INDEXED
        const edits = isClipped ? allowance.from(start) : allowance.within(start, end)
        const table = this.#tables[edits] as HashTable
        const count = hashRemnants(prefixes, start, end, edits)
        for (let remnant = 0; remnant < count; remnant++) table.collect(REMNANTS[remnant] ?? 0, found)
        if (found.length === 0) continue
        for (const term of found.length > 1 ? new Set(found) : found) {
          const fit = start + (this.#lengths[term] ?? 0)
          const slack = Math.min(edits, this.#edits[term] ?? 0)
          const last = Math.min(isClipped ? text.length : end, fit + slack)
          for (let at = last; at >= Math.max(end, fit - slack); at--) {
            if (!isClipped || Math.abs(at - fit) <= allowance.within(start, at))
              visit(this.#terms[term] as Term, start, at)
          }
        }
        found.length = 0
      }
    }
  }
}

function countRemnants(length: number, drops: number): number {
  return 1 + (drops > 0 ? length : 0) + (drops > 1 ? (length * (length - 1)) / 2 : 0)
}

const BASE = 0x9e3779b1 | 0
const POWERS = new Int32Array(LONGEST_INDEXED + 1).fill(1)
for (let power = 1; power < POWERS.length; power++) POWERS[power] = Math.imul(POWERS[power - 1] ?? 0, BASE)

/** Where `hashRemnants` leaves its result. It runs hundreds of times for each name, and so allocates nothing. */
const REMNANTS = new Int32Array(countRemnants(LONGEST_INDEXED, 2))

function hashPrefixes(text: string): Int32Array {
  const prefixes = new Int32Array(text.length + 1)
  for (let at = 0; at < text.length; at++) prefixes[at + 1] = Math.imul((prefixes[at] ?? 0) + text.charCodeAt(at), BASE)
  return prefixes
}

/** The hash of a text whose own is `head`, with a piece appended to it. */
function append(head: number, prefixes: Int32Array, start: number, end: number): number {
  return (Math.imul(head - (prefixes[start] ?? 0), POWERS[end - start] ?? 0) + (prefixes[end] ?? 0)) | 0
}

/** Hashes a piece, and what is left of it without up to `drops` characters. Returns how many hashes that makes. */
function hashRemnants(prefixes: Int32Array, start: number, end: number, drops: number): number {
  let count = 0
  REMNANTS[count++] = append(0, prefixes, start, end)
  for (let first = start; drops > 0 && first < end; first++) {
    const head = append(0, prefixes, start, first)
    REMNANTS[count++] = append(head, prefixes, first + 1, end)
    for (let second = first + 1; drops > 1 && second < end; second++) {
      REMNANTS[count++] = append(append(head, prefixes, first + 1, second), prefixes, second + 1, end)
    }
  }
  return count
}
