// Text is decoded and refanged before it is read. These keep the way back to where each part stood.

/** Puts `text` in the place of the characters from `from` up to `to`. */
export interface Edit {
  from: number
  to: number
  text: string
}

export interface Rewritten {
  text: string
  /** Where an offset was in the source. One inside a replacement gives the start of what was replaced. */
  toSource(offset: number): number
}

export const unchanged = (text: string): Rewritten => ({ text, toSource: (offset) => offset })

/** The edits are in order, and do not overlap. */
export function applyEdits(source: Rewritten, edits: Edit[]): Rewritten {
  if (edits.length === 0) return source
  const starts: number[] = []
  let text = ''
  let copied = 0
  for (const edit of edits) {
    text += source.text.slice(copied, edit.from)
    starts.push(text.length)
    text += edit.text
    copied = edit.to
  }
  const toSource = (offset: number) => {
    const index = countUpTo(starts, offset) - 1
    const edit = edits[index]
    if (!edit) return source.toSource(offset)
    const past = offset - (starts[index] ?? 0) - edit.text.length
    return source.toSource(past < 0 ? edit.from : edit.to + past)
  }
  return { text: text + source.text.slice(copied), toSource }
}

export function findEdits(text: string, pattern: RegExp, replace: (match: string) => string, offset = 0): Edit[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({
    from: offset + index,
    to: offset + index + match.length,
    text: replace(match),
  }))
}

export function rewrite(source: Rewritten, pattern: RegExp, replace: (match: string) => string): Rewritten {
  return applyEdits(source, findEdits(source.text, pattern, replace))
}

/** How many of the ascending numbers are at most `limit`. */
export function countUpTo(numbers: number[], limit: number): number {
  let [low, high] = [0, numbers.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((numbers[middle] ?? 0) <= limit) low = middle + 1
    else high = middle
  }
  return low
}
