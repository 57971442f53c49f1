/** A count with its noun: "1 file", "1,200 files". */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  // The first use of a locale loads its data, which would take a git hook longer than its scan.
  return `${count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? singular : plural}`
}
