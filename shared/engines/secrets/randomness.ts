/** For each letter, those that commonly follow it. These 240 pairs are 95% of the pairs in programmers' English. */
const FOLLOWERS =
  'abcdgiklmnprstuvy baeilorsu cacehiklortu dadeilorsu eacdefgilmnpqrstvwxy faefiloru gaehinrsu haeiort ' +
  'iabcdefglmnoprstvxz keis ladeilostuy mabeimopsu nacdefgiknostuv obcdgiklmnoprstuvw paeiloprstuy qu ' +
  'racdegiklmnorstuy sacehilopstuy tacehiloprstuy uabcegilmnprst vaei waehior xceipt ypst ze'
const COMMON_PAIRS = new Set(
  FOLLOWERS.split(' ').flatMap((letters) => Array.from(letters.slice(1), (next) => letters.charAt(0) + next)),
)
const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g

/** The share of a text's letters and digits that stand in something like a word: near 1 for a name, low for a key. */
export function getWordShare(text: string): number {
  let inWords = 0
  for (const [word] of text.matchAll(WORD)) {
    // Hexadecimal spells `face` and `dead` by chance.
    if (word.length < 3 || /^[a-f]+$/i.test(word)) continue
    const letters = word.toLowerCase()
    let common = 0
    for (let index = 1; index < letters.length; index++)
      if (COMMON_PAIRS.has(letters.slice(index - 1, index + 1))) common++
    if (common >= 0.7 * (letters.length - 1)) inWords += letters.length
  }
  return inWords / Math.max(1, text.replace(/[^A-Za-z0-9]/g, '').length)
}
