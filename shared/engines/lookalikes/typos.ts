import { listHomoglyphs } from './homoglyphs.ts'
import { isAscii } from './labels.ts'
import type { Technique } from './techniques.ts'

export interface Typo {
  label: string
  technique: Technique
  /** Keys into the table of typo rates: the sort of edit, and this very edit. */
  kind: string
  detail: string
}

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz0123456789-'
const KEYBOARD = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm']
const VOWELS = 'aeiouy'

/** Every label one insertion, omission, replacement or swap away, and the homoglyphs. Each is listed once. */
export function listTypos(label: string): Typo[] {
  const letters = [...label]
  const alphabet = [...new Set([...ALPHABET, ...letters])]
  const typos = new Map<string, Typo>()
  const add = (typo: string, technique: Technique, kind: string, detail = '') => {
    if (typo !== label && !typos.has(typo))
      typos.set(typo, { label: typo, technique, kind, detail: `${kind} ${detail}` })
  }
  const splice = (at: number, removed: number, added: string) =>
    letters.slice(0, at).join('') + added + letters.slice(at + removed).join('')

  for (const typo of listHomoglyphs(label)) {
    add(typo, 'homoglyph', isAscii(typo) ? 'homoglyph' : 'unicode', describeChange(label, typo))
  }
  letters.forEach((letter, at) => {
    const next = letters[at + 1]
    add(splice(at, 0, letter), 'repetition', next ? 'repeat' : 'repeat-last')
    add(splice(at, 1, ''), 'omission', letter === next || letter === '-' ? 'omit-silent' : 'omit')
    if (next) add(splice(at, 2, next + letter), 'transposition', 'swap')
  })
  for (const added of alphabet) {
    add(label + added, 'addition', 'append', added)
    add(added + label, 'addition', 'prepend', added)
    letters.forEach((letter, at) => {
      add(splice(at, 1, added), 'replacement', `replace-${relate(letter, added)}`, letter + added)
      if (at === 0) return
      if (added === '-') add(splice(at, 0, added), 'hyphenation', 'hyphen')
      else add(splice(at, 0, added), 'insertion', `insert-${relate(letters[at - 1] + letter, added)}`, added)
    })
  }
  return [...typos.values()]
}

export function areNeighbourKeys(a: string, b: string): boolean {
  return KEYBOARD.some((row) => row.includes(a + b) || row.includes(b + a))
}

/** Pieces of the label, of which a name with a typo or two will nearly always keep one. */
export function listFragments(label: string): string[] {
  const size = Math.max(3, Math.floor(label.length / 3))
  return Array.from({ length: Math.max(0, label.length - size + 1) }, (_, start) => label.slice(start, start + size))
}

/** How a wrong character relates to the right ones at its place. */
function relate(originals: string, added: string): string {
  if (!/[a-z]/.test(added)) return 'sign'
  if ([...originals].some((one) => areNeighbourKeys(one, added))) return 'key'
  return VOWELS.includes(added) && [...originals].some((one) => VOWELS.includes(one)) ? 'vowel' : 'letter'
}

/** The first letter that differs, before and after. */
function describeChange(label: string, typo: string): string {
  let at = 0
  while (at < label.length && label[at] === typo[at]) at++
  return label.charAt(at) + typo.charAt(at)
}
