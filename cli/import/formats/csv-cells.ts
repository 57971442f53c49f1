export interface Split {
  cells: string[]
  /** `open` ends inside a quoted cell; `broken` has text after a closing quote. */
  state: 'whole' | 'open' | 'broken'
}

/** One row by RFC 4180, allowing spaces around a quoted cell, and `\"` where it cannot be the closing quote. */
export function splitCells(text: string, delimiter: string): Split {
  if (!text.includes('"')) return { cells: text.split(delimiter), state: 'whole' }
  const cells: string[] = []
  const skipSpaces = (from: number) => {
    let at = from
    while (text[at] === ' ' || text[at] === '\u00a0') at++
    return at
  }
  const endsCell = (at: number) => at >= text.length || text[at] === delimiter
  for (let at = 0; at <= text.length; at++) {
    const start = skipSpaces(at)
    if (text[start] !== '"') {
      const found = text.indexOf(delimiter, at)
      const end = found < 0 ? text.length : found
      cells.push(text.slice(at, end))
      at = end
      continue
    }
    let cell = ''
    for (let from = start + 1; ; ) {
      const quote = text.indexOf('"', from)
      if (quote < 0) return { cells, state: 'open' }
      cell += text.slice(from, quote)
      at = skipSpaces(quote + 1)
      if (endsCell(at)) break
      const isEscaped = text[quote - 1] === '\\' && (text[quote + 1] !== '"' || endsCell(quote + 2))
      if (!isEscaped && text[quote + 1] !== '"') return { cells, state: 'broken' }
      cell = `${isEscaped ? cell.slice(0, -1) : cell}"`
      from = quote + (isEscaped ? 1 : 2)
    }
    cells.push(cell)
  }
  return { cells, state: 'whole' }
}
