/**
 * The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b` (optimal string
 * alignment). Anything past `most` is reported as `most + 1`, which is found much sooner.
 */
export function getEditDistance(a: string, b: string, most: number = a.length + b.length): number {
  if (Math.abs(a.length - b.length) > most) return most + 1
  const cell = (row: number[], column: number) => row[column] ?? Number.POSITIVE_INFINITY
  let twoAbove: number[] = []
  let above = Array.from({ length: b.length + 1 }, (_, column) => column)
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
