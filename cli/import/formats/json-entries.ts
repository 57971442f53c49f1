import { Unreadable } from '../../read-text.ts'

/** The text of one element of a list of records, or of a whole document that has no such list. */
export interface Entry {
  line: number
  text: string
}

/** The members under which an export keeps its list. */
const LISTS =
  /^(objects|response|attributes?|data|records|results|items|rows|values|entries|indicators|iocs|sessions|cookies|credentials|cards|victims)$/i
const LONGEST_ENTRY = 256 * 2 ** 20

/**
 * Cuts JSON into entries without parsing it, so that memory stays flat, each entry has its line, and a broken one
 * spoils no other.
 */
export async function* readEntries(pieces: AsyncIterable<string>): AsyncGenerator<Entry[]> {
  const cutter = new Cutter()
  for await (const piece of pieces) yield cutter.push(piece)
  cutter.end()
}

class Cutter {
  #line = 1
  /** The key under which each open bracket stands. */
  readonly #path: string[] = []
  /** The depth of the elements of the list that is being read; 0 outside one. */
  #listDepth = 0
  #mode: 'plain' | 'string' | 'escape' | 'comment' = 'plain'
  #key = ''
  #entry: Entry | null = null

  push(piece: string): Entry[] {
    const entries: Entry[] = []
    let from = 0
    const close = (end: number) => {
      if (this.#entry) entries.push({ line: this.#entry.line, text: this.#entry.text + piece.slice(from, end) })
      this.#entry = null
    }
    for (let at = 0; at < piece.length; at++) {
      const char = piece[at] as string
      if (this.#skips(char)) continue
      const depth = this.#path.length
      const isBetween = depth === this.#listDepth
      if (char === ',' || char === ']' || char === '}') {
        if (isBetween) close(at)
        if (char === ',') continue
        if (isBetween) this.#listDepth = 0
        this.#path.pop()
        if (this.#path.length === this.#listDepth) close(at + 1)
      } else if (char === '[' && this.#opensList()) {
        this.#entry = null
        this.#listDepth = this.#path.push(this.#key)
      } else {
        if (isBetween && !this.#entry) {
          this.#entry = { line: this.#line, text: '' }
          from = at
        }
        if (char === '{' || char === '[') this.#path.push(this.#key)
        if (char === '"') [this.#mode, this.#key] = ['string', '']
      }
    }
    if (this.#entry) this.#entry.text += piece.slice(from)
    if (this.#entry && this.#entry.text.length > LONGEST_ENTRY)
      throw new Unreadable(`has a JSON value of over 256 MB at line ${this.#entry.line}`)
    return entries
  }

  end(): void {
    if (this.#path.length > 0 || this.#entry)
      throw new Unreadable(
        `is cut off or is not JSON: what starts at line ${this.#entry?.line ?? this.#line} never ends`,
      )
  }

  /** Passes over white space, strings and comments. No string holds a line break, so one ends an unclosed string. */
  #skips(char: string): boolean {
    if (char === '\n') {
      this.#line++
      this.#mode = 'plain'
    } else if (this.#mode === 'string') {
      if (char === '"') this.#mode = 'plain'
      else if (char === '\\') this.#mode = 'escape'
      else if (this.#listDepth === 0 && this.#key.length < 20) this.#key += char
    } else if (this.#mode === 'escape') this.#mode = 'string'
    else if (this.#mode === 'plain') {
      if (char !== '/' && char !== '#') return char <= ' '
      this.#mode = 'comment'
    }
    return true
  }

  #opensList(): boolean {
    const { length } = this.#path
    if (this.#listDepth > 0 || length > 2) return false
    return length === 0 || (LISTS.test(this.#key) && (length === 1 || LISTS.test(this.#path[1] ?? '')))
  }
}
