import { isAscii } from './labels.ts'

/** What passes for each letter or pair in an address bar: ASCII first, then accented Latin, then Cyrillic. */
const HOMOGLYPHS: Record<string, string> = {
  a: '4 á à ä ą ạ а',
  b: '6 lb ḅ',
  c: 'ç ć с',
  d: 'cl ḍ ԁ',
  e: '3 é è ë ė ẹ е',
  g: '9 q ġ',
  h: 'ḥ һ',
  i: '1 l í ì ï ı ị і',
  j: 'ј',
  k: 'lc ķ ḳ',
  l: '1 i ł ļ ḷ',
  m: 'rn nn ṃ',
  n: 'ñ ń ņ ṇ',
  o: '0 ó ò ö ọ о',
  p: 'ṗ р',
  q: 'g',
  r: 'ř ṛ',
  s: '5 ś ș ṣ ѕ',
  t: 'ț ṭ',
  u: 'v ú ü ụ',
  v: 'u ṿ',
  w: 'vv ẉ ŵ',
  x: 'х',
  y: 'ý ỵ у',
  z: '2 ż ẓ',
  0: 'o',
  1: 'l i',
  cl: 'd',
  rn: 'm',
  vv: 'w',
}

type Swap = [original: string, doubles: string[]]

const SWAPS = Object.entries(HOMOGLYPHS).map(([original, doubles]): Swap => [original, doubles.split(' ')])

/** Two letters for one or the reverse, which `foldHomoglyphs` cannot undo. */
export const UNEVEN_SWAPS: Swap[] = SWAPS.map(
  ([original, doubles]): Swap => [original, doubles.filter((double) => double.length !== original.length)],
).filter(([, doubles]) => doubles.length > 0)

/** The label with one occurrence of a letter replaced by its double, and with all of them, as in g00gle. */
export function listHomoglyphs(label: string, swaps = SWAPS): string[] {
  const labels = swaps.flatMap(([original, doubles]) => {
    const pieces = label.split(original)
    if (pieces.length === 1) return []
    const replaceAt = (cut: number, double: string) =>
      pieces.slice(0, cut).join(original) + double + pieces.slice(cut).join(original)
    return doubles.flatMap((double) => [
      ...pieces.slice(1).map((_, index) => replaceAt(index + 1, double)),
      pieces.join(double),
    ])
  })
  return [...new Set(labels)]
}

/** Each character that passes for another, with the one that stands for both. `u` and `v`, `g` and `q` stay apart. */
const FOLDS = new Map([
  ...SWAPS.flatMap(([letter, doubles]) =>
    doubles
      .filter((double) => /^[a-z]$/.test(letter) && /^[^a-z]$/.test(double))
      .map((double): [string, string] => [double, letter === 'i' ? 'l' : letter]),
  ),
  ...[...'iι'].map((double): [string, string] => [double, 'l']),
  ...[...'αεκνορτυχкмтɑɡøđ'].map((double, at): [string, string] => [double, 'aekvoptuxkmtagod'.charAt(at)]),
])

/** The text with one character for all that look alike. Of the plain letters, only `i` changes. */
export function foldHomoglyphs(text: string): string {
  return text.replace(/[^a-hj-z]/g, (character) => {
    const known = FOLDS.get(character)
    if (known) return known
    const bare = character.normalize('NFD').charAt(0)
    return FOLDS.get(bare) ?? (isAscii(bare) ? bare : character)
  })
}
