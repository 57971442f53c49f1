import { namesAllowList, namesDenyList } from './harmless.ts'

/** The text of one element of a list of records, or of the document around such lists. */
export interface Entry {
  line: number
  text: string
  /** The name of the list that holds the element. */
  list?: string
  /** This is what remains of a document once its lists have been emptied. */
  isFrame?: boolean
}

export interface CutOptions {
  longestEntryMb: number
  /** Other members whose lists are cut into entries. */
  moreLists?: RegExp
}

/** Its message continues a sentence that starts with the document's name. */
export class BrokenJson extends Error {}

/** The members under which an export keeps its list. */
const LISTS =
  /^(objects|response|attributes|data|records|results|items|rows|values|entries|indicators|iocs|sessions|cookies|credentials|cards|victims)$/i

/** `[Adblock Plus]` and `[2001:db8::1]` start lists. */
export function startsJson(head: string): boolean {
  return /^\s*(\{|\[\s*($|[{"[\]/]))/.test(head)
}

/**
 * Cuts JSON into entries without parsing it, so that memory stays flat, each entry has its line, and a broken one
 * spoils no other.
 */
export async function* readEntries(pieces: AsyncIterable<string>, options: CutOptions): AsyncGenerator<Entry[]> {
  const cutter = new Cutter(options)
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
  /** The document so far, while one of its lists is being read. */
  #frame: Entry | null = null
  readonly #options: CutOptions

  constructor(options: CutOptions) {
    this.#options = options
  }

  push(piece: string): Entry[] {
    const entries: Entry[] = []
    let from = 0
    const close = (end: number) => {
      if (this.#entry) entries.push({ ...this.#entry, text: this.#entry.text + piece.slice(from, end) })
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
        if (isBetween) {
          this.#listDepth = 0
          this.#entry = this.#frame
          this.#frame = null
          from = at
        }
        this.#path.pop()
        if (this.#path.length === this.#listDepth) close(at + 1)
      } else if (char === '[' && this.#opensList()) {
        this.#frame = this.#entry && {
          ...this.#entry,
          text: this.#entry.text + piece.slice(from, at + 1),
          isFrame: true,
        }
        this.#entry = null
        this.#listDepth = this.#path.push(depth > 0 ? this.#key : '')
      } else {
        if (isBetween && !this.#entry) {
          this.#entry = { line: this.#line, text: '', list: this.#path.at(-1) }
          from = at
        }
        if (char === '{' || char === '[') this.#path.push(this.#key)
        if (char === '"') [this.#mode, this.#key] = ['string', '']
      }
    }
    if (this.#entry) this.#entry.text += piece.slice(from)
    if (this.#entry && this.#entry.text.length > this.#options.longestEntryMb * 2 ** 20)
      throw new BrokenJson(`has a JSON value of over ${this.#options.longestEntryMb} MB at line ${this.#entry.line}`)
    return entries
  }

  end(): void {
    if (this.#path.length > 0 || this.#entry)
      throw new BrokenJson(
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
      else if (this.#listDepth === 0 && this.#key.length < 30) this.#key += char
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
    if (length === 0) return true
    if (length === 2 && !LISTS.test(this.#path[1] ?? '')) return false
    // At the top, `Attribute` is part of a MISP event, whose tags and distribution apply to it.
    if (this.#key === 'Attribute') return length === 2
    if (this.#options.moreLists?.test(this.#key)) return true
    return LISTS.test(this.#key) || namesDenyList(this.#key) || namesAllowList(this.#key)
  }
}
