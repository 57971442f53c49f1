import type { Entry } from '../../../shared/engines/lists/json-entries.ts'
import { type JsonListOptions, readJsonLists } from '../../../shared/engines/lists/json-lists.ts'
import { isComment } from '../../../shared/engines/lists/list-reader.ts'
import { DEEPEST_NESTING, parseJson, TOO_DEEP } from '../../../shared/engines/lists/parse-json.ts'
import { isObject } from '../../../shared/platform/is-object.ts'
import { isKnownColumn, toKey } from '../columns.ts'
import { combineMarkings, findMarking, type Marking, readMarking } from '../markings.ts'
import type { Cells, Row, Rows } from '../row.ts'
import { isMisp, readMisp } from './misp.ts'
import { isStix, readStix } from './stix.ts'
import type { StixLinks } from './stix-links.ts'

/** Reads JSON values, each of which is a record, a STIX object, a MISP event or attribute, or lists of these. */
export async function* readJson(batches: AsyncIterable<Entry[]>, links: StixLinks, namedColumns: string[] = []): Rows {
  const named = namedColumns.map(toKey)
  const options: JsonListOptions = { isRecord, isWanted: (name) => named.includes(toKey(name)) }
  for await (const entries of batches) {
    yield entries.flatMap((entry): Row[] => {
      const { line, text } = entry
      if (!text.trim() || isComment(text)) return []
      const value = parseJson(text)
      if (value === TOO_DEEP) return [{ line, fault: `The entry is nested deeper than ${DEEPEST_NESTING} levels.` }]
      if (value === undefined) return [{ line, fault: 'The entry is not valid JSON.' }]
      return readJsonLists(value, entry, options).flatMap((one) =>
        'item' in one ? toRows(one.item, line, links) : [{ line, ...one }],
      )
    })
  }
}

/** The marking that a document, or an object around lists, gives in a member such as `tlp`. It holds for the file. */
export function findDocumentMarking({ text, isFrame }: Entry): Marking {
  const find = (value: unknown, name: string, isTop = false): Marking[] => {
    if (Array.isArray(value)) return value.flatMap((one) => find(one, name))
    if (!isObject(value)) return [toKey(name) === 'tlp' ? readMarking(value) : findMarking(String(value))]
    // A record's own marking is for that record alone.
    if (!(isTop && isFrame) && isRecord(value)) return []
    return Object.entries(value).flatMap(([key, member]) => find(member, key))
  }
  if (isComment(text)) return findMarking(text)
  const document = /tlp/i.test(text) ? parseJson(text) : null
  return find(document, '', true).reduce((strictest, one) => combineMarkings(strictest, one), undefined)
}

function isRecord(object: Cells): boolean {
  const isField = (name: string) => typeof object[name] !== 'object' && isKnownColumn(name) && toKey(name) !== 'tlp'
  return isStix(object) || isMisp(object) || Object.keys(object).some(isField)
}

function toRows(item: unknown, line: number, links: StixLinks): Row[] {
  if (typeof item === 'string') return [{ line, listing: { value: item } }]
  if (!isObject(item)) return [{ line, fault: 'The entry must be an object or a string.' }]
  if (isStix(item)) return readStix(item, line, links)
  return isMisp(item) ? readMisp(item, line) : [{ line, cells: item }]
}
