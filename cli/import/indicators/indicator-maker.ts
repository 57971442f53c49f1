import { getStrictest, type Tlp } from '../../../shared/corpus/tlp.ts'
import { screenValue } from '../../../shared/engines/lists/screen.ts'
import { cleanCell } from '../cells.ts'
import type { Doubt } from '../choices.ts'
import { combineMarkings, type Marking, readMarking } from '../markings.ts'
import { type Made, type Maker, type MappingOptions, RecordMaker } from '../record-maker.ts'
import type { Cells, Listing } from '../row.ts'
import { IndicatorTable } from './table.ts'
import { readType } from './types.ts'

export interface IndicatorOptions extends MappingOptions {
  tlp?: Tlp
  include?: Doubt[]
}

const DOUBTS: Record<Doubt, string> = {
  ambiguous: 'may be a file name or a domain',
  mentions: 'only mentioned, in a sentence, in code or without defanging',
  'without-to-ids': 'not marked for detection with to_ids',
}

/** Makes indicator records from rows, and holds back what is harmless or in doubt. */
export class IndicatorMaker implements Maker {
  readonly #options: IndicatorOptions
  readonly #records: RecordMaker
  readonly #table: IndicatorTable
  readonly #marking: Marking

  /** `marking` is that of the whole file. */
  constructor(sample: Cells[], options: IndicatorOptions, marking: Marking) {
    this.#options = options
    this.#records = new RecordMaker('indicator', options)
    this.#table = new IndicatorTable(sample, options.columns)
    this.#marking = marking
  }

  make(row: { cells: Cells } | Listing): Made[] {
    if ('listing' in row) return [this.#makeOne(row, {})]
    const { rows, fields } = this.#table.read(row.cells, 0)
    return rows.flatMap((one) => ('cells' in one ? [] : 'listing' in one ? this.#makeOne(one, fields) : one))
  }

  describe(): ReturnType<Maker['describe']> {
    const { columns, ambiguous_dates } = this.#records.describe()
    const uses = Object.entries(this.#table.getUses()).filter(([name]) => !columns[name])
    const leftOut = Object.entries(this.#table.leftOut).filter(([name]) => !columns[name])
    return {
      columns: { ...Object.fromEntries(uses), ...columns, ...Object.fromEntries(uses) },
      left_out_columns: Object.fromEntries(leftOut),
      ambiguous_dates,
    }
  }

  #makeOne({ listing, marking, doubt }: Listing, fields: Cells): Made {
    const { defaults, include = [], tlp: given } = this.#options
    const value = cleanCell(listing.value) ?? defaults.value
    const typed = readType(String(listing.type ?? defaults.type ?? 'auto'), String(value))
    if ('skipped' in typed) return typed
    const screened =
      typeof value === 'string' ? screenValue(value, typed.type !== undefined) : { value, isAmbiguous: false }
    if ('skipped' in screened) return screened
    const unmet = [doubt, screened.isAmbiguous ? ('ambiguous' as const) : undefined].find(
      (one) => one && !include.includes(one),
    )
    if (unmet) return { skipped: `${DOUBTS[unmet]}; give --include ${unmet} to import` }

    const markings = [this.#marking, marking ?? readMarking(defaults.tlp)]
    const tlp = given
      ? getStrictest(given, ...markings.filter((one) => one !== 'unreadable'))
      : combineMarkings(...markings)
    if (tlp === 'unreadable')
      return { fault: 'Its marking is no TLP level that the file defines. Give one with --tlp.' }
    // A wildcard has become a domain, whatever type its row gave.
    const type = screened.value !== value && String(value).includes('*') ? undefined : typed.type
    return this.#records.makeOne(fields, { ...listing, value: screened.value, type, tlp })
  }
}
