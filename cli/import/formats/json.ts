import { isObject } from '../../../shared/platform/is-object.ts'
import { isComment, type Line } from '../../read-lines.ts'
import { isKnownColumn } from '../columns.ts'
import type { Row, Rows } from '../row.ts'
import { isMisp, readMisp } from './misp.ts'
import { DEEPEST_NESTING, parseJson, TOO_DEEP } from './parse-json.ts'
import { isStix, readStix } from './stix.ts'
import type { StixNames } from './stix-names.ts'

/** Reads JSON values, each of which is a record, a STIX object, a MISP event or attribute, or a list of these. */
export async function* readJson(batches: AsyncIterable<Line[]>, stixNames: StixNames): Rows {
  for await (const entries of batches) {
    yield entries.flatMap(({ line, text }) => {
      if (!text.trim() || isComment(text)) return []
      const value = parseJson(text)
      if (value === TOO_DEEP) return [{ line, fault: `The entry is nested deeper than ${DEEPEST_NESTING} levels.` }]
      return value === undefined ? [{ line, fault: 'The entry is not valid JSON.' }] : toRows(value, line, stixNames)
    })
  }
}

function toRows(value: unknown, line: number, stixNames: StixNames): Row[] {
  if (Array.isArray(value))
    return value.flatMap((item) => (Array.isArray(item) ? [notARecord(line)] : toRows(item, line, stixNames)))
  if (typeof value === 'string') return [{ line, cells: { value } }]
  if (!isObject(value)) return [notARecord(line)]
  if (isStix(value)) return readStix(value, line, stixNames)
  if (isMisp(value)) return readMisp(value, line)
  const names = Object.keys(value)
  const lists = names.filter((name) => typeof value[name] === 'object' && value[name] !== null)
  const isWrapper = lists.length === 1 && !names.some((name) => isKnownColumn(name) && !lists.includes(name))
  return isWrapper ? toRows(value[lists[0] as string], line, stixNames) : [{ line, cells: value }]
}

function notARecord(line: number): Row {
  return { line, fault: 'The entry must be an object or a string.' }
}
