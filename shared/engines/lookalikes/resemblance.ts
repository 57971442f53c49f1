// When a piece of a name counts as a brand. The shorter the brand, the more often its letters meet by chance, and the
// more is asked of the place where they stand.
import { getEditDistance } from './edit-distance.ts'
import { listHomoglyphs, UNEVEN_SWAPS } from './homoglyphs.ts'
import { findWord, GAP, isEnglish, isLure, type Spelling, spell } from './spelling.ts'
import type { Allowance } from './term-index.ts'
import { areNeighbourKeys } from './typos.ts'

/** From the plainest to the most remote. */
export const RESEMBLANCES = ['same-label', 'embedded', 'split', 'homoglyph', 'typo'] as const
export type Resemblance = (typeof RESEMBLANCES)[number]

/** One way to write a brand's label or a keyword. */
export interface Term extends Spelling {
  /** Its length, where a character of a script without an alphabet counts as three. */
  size: number
  /** The most typos that it is recognised with. */
  edits: number
  /** It has two letters for one of the brand's, as `rn` for `m`, or the reverse. */
  isDouble: boolean
  /** The brand's suffix, without its dots. A keyword has none. */
  suffix: string
}

/** A piece of a name: its characters from `start` up to `end`. */
export interface Piece {
  name: Spelling
  start: number
  end: number
}

/** The sizes from which a term is recognised… */
const FROM = {
  /** …as a word of any label, and not only as the registered label or in telling company. */
  word: 3,
  /** …at either end of a longer word, or as a word with two letters swapped or one added. */
  edge: 4,
  /** …as a word with a letter left out, or with a slip to the next key. */
  slip: 5,
  /** …anywhere, or as a word with any one typo. */
  anywhere: 6,
  /** …with one typo at either end of a longer word, or as a word with two. */
  loosely: 8,
}
/** A longer term is not looked for with typos, which bounds the work on a name that was made to be slow. */
const LONGEST_MISSPELT = 24

export function listTerms(word: string, suffix = ''): Term[] {
  const spelling = spell(word)
  const { length } = spelling.plain
  const size = spelling.plain.replace(/[\u2e80-\uffff]/g, '...').length
  const edits = length < FROM.edge || length > LONGEST_MISSPELT ? 0 : length < FROM.anywhere ? 1 : 2
  const term = { ...spelling, size, edits, isDouble: false, suffix: spell(suffix).plain }
  const doubles = size < FROM.edge ? [] : listHomoglyphs(word, UNEVEN_SWAPS)
  return [term, ...doubles.map((double) => ({ ...term, ...spell(double), edits: 0, isDouble: true }))]
}

export function getAllowance(name: Spelling): Allowance {
  const { gaps, folded } = name
  return {
    shortest: (start) => (gaps[start] || folded.charAt(start) >= '\u2e80' ? 1 : FROM.word),
    within: (start, end) => getMostEdits(name, start, end),
    from: (start) => (gaps[start] ? 2 : Number(isFarFromGap(name, start))),
  }
}

/** A typo that starts inside a word is looked for only in a long one. */
function isFarFromGap({ gaps }: Spelling, start: number): boolean {
  let end = start
  while (end < start + FROM.loosely - 1 && !gaps[end]) end++
  return end === start + FROM.loosely - 1
}

/** The most typos that any term may have in this piece of a name. */
function getMostEdits(name: Spelling, start: number, end: number): number {
  const { gaps } = name
  const length = end - start
  if (!(gaps[start] || gaps[end]) || length < FROM.word || length > LONGEST_MISSPELT + 2) return 0
  if (!gaps[start]) return Number(length >= FROM.loosely - 1 && isFarFromGap(name, start))
  if (!gaps[end]) return Number(length >= FROM.loosely - 1)
  return length >= FROM.anywhere && gaps.indexOf(GAP.dot, start + 1) >= end ? 2 : 1
}

export function judgePiece(piece: Piece, term: Term): Resemblance | null {
  const { name, start, end } = piece
  if (name.folded.slice(start, end) !== term.folded) return isTypo(piece, term) ? 'typo' : null

  const isSplit = countBreaks(name, start, end) > countBreaks(term, 0, term.plain.length)
  const isDisguised = term.isDouble || name.plain.slice(start, end) !== term.plain
  if (!standsOut(piece, term, isSplit || isDisguised)) return null
  if (isDisguised) return 'homoglyph'
  if (isSplit) return 'split'
  return isRegisteredLabel(piece) && term.suffix ? 'same-label' : 'embedded'
}

function countBreaks({ gaps }: Spelling, start: number, end: number): number {
  let breaks = 0
  for (let at = start + 1; at < end; at++) if ((gaps[at] ?? 0) >= GAP.hyphen) breaks++
  return breaks
}

function isRegisteredLabel({ name, start, end }: Piece): boolean {
  return name.gaps[start] === GAP.dot && end === name.plain.length && name.gaps.indexOf(GAP.dot, start + 1) === end
}

/** The brand's suffix follows it, as in `bt.com.example.net`, or its label goes on with a lure, as in `bt-login`. */
function isInTellingCompany({ name, end }: Piece, { suffix }: Term): boolean {
  if (suffix && name.plain.startsWith(suffix, end) && name.gaps[end + suffix.length]) return true
  if (name.gaps[end] === GAP.dot) return false
  const next = name.plain.slice(end, findWord(name, end, end + 1)[1])
  return next.length > 3 && isLure(next)
}

/** For a piece that reads as the term. `isAltered` says that it does so only to the eye. */
function standsOut(piece: Piece, term: Term, isAltered: boolean): boolean {
  const { name, start, end } = piece
  const { size } = term
  if (size < FROM.word && (isAltered || !name.gaps[start])) return false
  const [left, right] = findWord(name, start, end)
  const [before, after] = [name.plain.slice(left, start), name.plain.slice(end, right)]
  const isWord = !before && !after
  if (size >= FROM.loosely || (isWord && size >= (isAltered ? FROM.edge : FROM.word))) return true
  if (!isWord && isEnglish(name.plain.slice(left, right))) return false
  if (isRegisteredLabel(piece) || (!before && isInTellingCompany(piece, term))) return true
  if (size >= FROM.anywhere) return !isAltered || !before || !after
  if (size < (isAltered ? FROM.edge : FROM.word)) return false

  const isClear = (rest: string) => !rest || (rest.length > 1 && isLure(rest))
  // Letters that cannot be pronounced seldom end up in a word by chance.
  const isRare = !isAltered && (size >= FROM.edge || !/[aeiouy]/.test(term.plain))
  return isRare ? isClear(before) || isClear(after) : isClear(before) && isClear(after)
}

function isTypo(piece: Piece, term: Term): boolean {
  const { name, start, end } = piece
  const { length } = term.folded
  const isWord = name.gaps[start] && name.gaps[end]
  if (!isWord && length < FROM.loosely) return false
  const [text, plain] = [name.folded.slice(start, end), name.plain.slice(start, end)]
  const startsAlike = text[0] === term.folded[0]
  const most = Math.min(term.edits, getMostEdits(name, start, end), startsAlike || length >= FROM.loosely + 2 ? 2 : 1)
  const edits = getEditDistance(text, term.folded, most)
  if (edits > most || isEnglish(plain)) return false
  if (!isWord) return true

  // Words that merely follow each other come close to a term too easily.
  const isSplit = countBreaks(name, start, end) > countBreaks(term, 0, length)
  if (isSplit && length < FROM.loosely + 2 * (edits - 1)) return false
  if (edits === 1 && (length >= FROM.anywhere || hasSameLetters(text, term.folded))) return true
  if (length >= FROM.loosely || !startsAlike) return length >= FROM.loosely
  if (text.length >= FROM.edge && isInTellingCompany(piece, term)) return true
  if (edits === 2) return hasSameLetters(text, term.folded)
  if (text.length !== length) return text.length >= FROM.edge
  return length >= FROM.slip && [...plain].some((key, at) => areNeighbourKeys(key, term.plain.charAt(at)))
}

function hasSameLetters(a: string, b: string): boolean {
  return a.length >= b.length && [...a].every((one) => b.includes(one)) && [...b].every((one) => a.includes(one))
}
