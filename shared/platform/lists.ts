/** The most items in a list of an answer, unless its check says otherwise. */
export const LONGEST_LIST = 1000

/** A list of which only the start may have been read. JSON leaves `total` out. */
export type Counted<T> = T[] & { total: number }

export function withTotal<T>(items: T[], total: number): Counted<T> {
  return Object.defineProperty(items, 'total', { value: total }) as Counted<T>
}

/** For rows that each carry the count of all, as `count(*) OVER ()` gives it. */
export function fromCountedRows<Row extends { total: number }, T>(rows: Row[], convert: (row: Row) => T): Counted<T> {
  return withTotal(rows.map(convert), rows[0]?.total ?? 0)
}

export function getTotal(items: unknown[] & { total?: number }): number {
  return items.total ?? items.length
}

/** One list of several, with the sum of their totals. `convert` is told which list an item is of. */
export function joinLists<T, U>(lists: T[][], convert: (item: T, listIndex: number) => U): Counted<U> {
  const items = lists.flatMap((list, index) => list.map((item) => convert(item, index)))
  return withTotal(
    items,
    lists.reduce((sum, list) => sum + getTotal(list), 0),
  )
}
