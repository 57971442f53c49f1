import { HashTable } from './hash-table.ts'

const LONGEST_CLIPPED = 10

export interface Indexed {
  text: string
  /** The most edits that it is to be found with: 0, 1 or 2. */
  edits: number
}

/**
 * Finds the terms that are near a piece of text, in a time that hardly depends on how many there are. Two texts that
 * are n edits apart are equal once at most n characters are dropped from each, so the hash of every such remnant of a
 * term is stored. What it finds must still be compared.
 */
export class TermIndex<Term extends Indexed> {
  readonly #terms: Term[]
  /** One for each number of edits, since most pieces are searched with none, and that table is by far the smallest. */
  readonly #tables: HashTable[]
  readonly #longest: number

  constructor(terms: Term[]) {
    this.#terms = terms
    this.#longest = terms.reduce((most, { text, edits }) => Math.max(most, text.length + edits), 0)
    this.#tables = [0, 1, 2].map((most) => {
      const getDrops = ({ edits }: Term) => Math.min(most, edits)
      const getEnd = ({ text }: Term) => clip(0, text.length, most)
      const table = new HashTable(terms.reduce((sum, term) => sum + countRemnants(getEnd(term), getDrops(term)), 0))
      terms.forEach((term, at) => {
        visitRemnants(hashPrefixes(term.text), 0, getEnd(term), getDrops(term), (hash) => table.add(hash, at))
      })
      return table
    })
  }

  /** For every piece of the text, visits the terms that may be within `getEdits` of it. */
  search(
    text: string,
    getEdits: (start: number, end: number) => number,
    visit: (term: Term, start: number, end: number) => void,
  ): void {
    const prefixes = hashPrefixes(text)
    const found: number[] = []
    let table: HashTable | undefined
    const probe = (hash: number) => table?.collect(hash, found)
    for (let start = 0; start < text.length; start++) {
      for (let end = Math.min(text.length, start + this.#longest); end > start; end--) {
        const edits = getEdits(start, end)
        table = this.#tables[edits]
        visitRemnants(prefixes, start, clip(start, end, edits), edits, probe)
        while (found.length > 0) {
          const term = this.#terms[found.pop() ?? 0]
          if (term && Math.abs(term.text.length - (end - start)) <= edits) visit(term, start, end)
        }
      }
    }
  }
}

/** What holds for two texts holds for their starts too, and a long text has too many remnants. */
function clip(start: number, end: number, edits: number): number {
  return edits === 0 ? end : Math.min(end, start + LONGEST_CLIPPED)
}

function countRemnants(length: number, drops: number): number {
  return 1 + (drops > 0 ? length : 0) + (drops > 1 ? (length * (length - 1)) / 2 : 0)
}

const BASE = 0x9e3779b1 | 0
const POWERS = [1]

function hashPrefixes(text: string): number[] {
  while (POWERS.length <= text.length) POWERS.push(Math.imul(POWERS.at(-1) ?? 0, BASE))
  const prefixes = [0]
  for (let at = 0; at < text.length; at++) prefixes.push(Math.imul((prefixes[at] ?? 0) + text.charCodeAt(at), BASE))
  return prefixes
}

/** The hash of a piece, and of what is left of it after up to `drops` characters. `head` is the hash of what precedes it. */
function visitRemnants(
  prefixes: number[],
  start: number,
  end: number,
  drops: number,
  visit: (hash: number) => void,
  head = 0,
): void {
  const offset = head - (prefixes[start] ?? 0)
  visit((Math.imul(offset, POWERS[end - start] ?? 0) + (prefixes[end] ?? 0)) | 0)
  if (drops === 0) return
  for (let dropped = start; dropped < end; dropped++) {
    const kept = (Math.imul(offset, POWERS[dropped - start] ?? 0) + (prefixes[dropped] ?? 0)) | 0
    visitRemnants(prefixes, dropped + 1, end, drops - 1, visit, kept)
  }
}
