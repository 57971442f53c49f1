/**
 * The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b` (optimal string
 * alignment). Anything past `most` is reported as `most + 1`, which is found much sooner.
 */
export function getEditDistance(a: string, b: string, most: number = a.length + b.length): number {
  if (Math.abs(a.length - b.length) > most) return most + 1
  // What the two share at either end takes no edit.
  const shorter = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < shorter && a[head] === b[head]) head++
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++
  return align(a.slice(head, a.length - tail), b.slice(head, b.length - tail), most)
}

function align(a: string, b: string, most: number): number {
  if (a.length < 2 && b.length < 2) return Math.max(a.length, b.length)
  if (most === 1) return a.length === 2 && b.length === 2 && a[0] === b[1] && a[1] === b[0] ? 1 : 2
  const cell = (row: number[], column: number) => row[column] ?? Number.POSITIVE_INFINITY
  let twoAbove: number[] = []
  let above = [0]
  while (above.length <= b.length) above.push(above.length)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const replace = cell(above, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1)
      const swap = j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(twoAbove, j - 2) + 1 : replace
      row.push(Math.min(replace, swap, cell(above, j) + 1, cell(row, j - 1) + 1))
    }
    if (Math.min(...row) > most) return most + 1
    twoAbove = above
    above = row
  }
  return Math.min(cell(above, b.length), most + 1)
}
