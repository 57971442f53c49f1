import { isObject } from '../../shared/platform/is-object.ts'

/** Values by the names that the file gives them. */
export type Cells = Record<string, unknown>

/** What a format makes of one entry. Neither a fault nor the reason for a skip quotes a value. */
export type Row = { line: number } & ({ cells: Cells } | { fault: string } | { skipped: string })

export type Rows = AsyncGenerator<Row[]>

/** The objects of what should be a list of them. Exports leave out the brackets around a single one. */
export function listObjects(value: unknown): Cells[] {
  return [value].flat().filter(isObject)
}
