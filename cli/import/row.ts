import type { Tlp } from '../../shared/corpus/tlp.ts'
import { isObject } from '../../shared/platform/is-object.ts'
import type { Doubt } from './choices.ts'

/** Values by the names that the file gives them. */
export type Cells = Record<string, unknown>

/** An indicator that its format has picked out. Its members are the fields of a record. */
export interface Listing {
  listing: Cells
  /** The strictest marking on it. `unreadable` may stand for any. */
  marking?: Tlp | 'unreadable'
  /** It is imported only where `--include` names this. */
  doubt?: Doubt
}

/** What a format makes of one entry. Neither a fault nor the reason for a skip quotes a value. */
export type Row = { line: number } & ({ cells: Cells } | Listing | { fault: string } | { skipped: string })

export type Rows = AsyncGenerator<Row[]>

/** The objects of what should be a list of them. Exports leave out the brackets around a single one. */
export function listObjects(value: unknown): Cells[] {
  return [value].flat().filter(isObject)
}

export const isTrue = (flag: unknown): boolean =>
  /^(1|1\.0|true|t|yes|y|wahr|vrai|verdadero)$/i.test(String(flag).trim())
