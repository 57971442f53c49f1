const LINK_CHARACTER = /[^\s<>"`|\p{Cc}“”‘’«»、，。；：！？（）【】「」…]/u
const CLOSERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' }
const TRAILING = ".,;:!?'*\\"

/** What follows a comma or a semicolon that separates cells: another indicator, a date, or an empty cell. */
const NEXT_CELL =
  /[,;](?:[,;]|https?:\/\/|\d{4}-\d\d-\d\d|\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{32}|[\w.-]{1,64}\.(?:com|net|org|example)\b)/iy

/**
 * Where the link that starts at `start` ends, without the punctuation of the sentence, the list or the code around it.
 * Its host starts at `host`.
 */
export function findLinkEnd(text: string, start: number, host: number): number {
  const opener = text[start - 1]
  const depths: Record<string, number> = { '(': 0, '[': 0, '{': 0 }
  let part: 'host' | 'path' | 'query' = 'host'
  let end = host
  for (; end < text.length; end++) {
    const character = text.charAt(end)
    if (!LINK_CHARACTER.test(character) || (character === "'" && opener === "'")) break
    if (part === 'host' && "'+".includes(character) && end > host) break
    if (character === '/' && part === 'host') part = 'path'
    else if (character === '?') part = 'query'
    else if (character in depths) depths[character] = (depths[character] ?? 0) + 1
    else if (character in CLOSERS) {
      const pair = CLOSERS[character] ?? ''
      if (!depths[pair]) break
      depths[pair]--
    } else if (character === ',' || character === ';') {
      NEXT_CELL.lastIndex = end
      if (part === 'host' || (part === 'path' && opener === character) || NEXT_CELL.test(text)) break
    }
  }
  while (end > host && TRAILING.includes(text.charAt(end - 1))) end--
  return end
}
