/** The first of each group, then the second of each, and so on, so that a limit cuts the largest groups first. */
export function takeTurns<T>(groups: Iterable<T[]>): T[] {
  return [...groups]
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item)
}
