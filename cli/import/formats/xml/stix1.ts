import { MARKED_HARMLESS } from '../../../../shared/engines/lists/entry.ts'
import { saysHarmless } from '../../../../shared/engines/lists/harmless.ts'
import { combineMarkings, type Marking, readMarking } from '../../markings.ts'
import type { Row } from '../../row.ts'
import { NO_SINGLE_VALUE } from '../stix.ts'
import { type Element, listDescendants, select } from './elements.ts'

/** For each type of CybOX object: the path to its value, and the type to read that as. */
const OBJECTS: Record<string, [path: string, type: string]> = {
  AddressObjectType: ['Address_Value', 'auto'],
  DomainNameObjectType: ['Value', 'domain'],
  HostnameObjectType: ['Hostname_Value', 'domain'],
  URIObjectType: ['Value', 'auto'],
  FileObjectType: ['Hashes/Hash/Simple_Hash_Value', 'hash'],
  EmailMessageObjectType: ['Header/From/Address_Value', 'email'],
}

/** MISP writes an attribute's category as its relationship to the event. */
const CONTEXT = /^(external analysis|targeting data|internal reference)$/i

/** The indicators of a STIX 1 package. A marking holds for all that is within the element that carries it. */
export function readStix1(element: Element, inherited?: Marking): Row[] {
  const handling = [...select(element, 'Handling'), ...select(element, 'STIX_Header', 'Handling')]
  const colours = handling.flatMap(listDescendants).map(({ attributes }) => readMarking(attributes.color))
  const marking = colours.reduce((strictest, one) => combineMarkings(strictest, one), inherited)
  const { name, line } = element
  if (name === 'Observable') return [{ line, skipped: 'STIX object that is no indicator' }]
  if (select(element, 'Relationship').some(({ text }) => CONTEXT.test(text.trim())))
    return [{ line, skipped: 'attribute that gives context' }]
  if (name === 'Indicator' && select(element, 'Observable').length > 0) return readIndicator(element, marking)
  return element.children.flatMap((child) => readStix1(child, marking))
}

function readIndicator(indicator: Element, marking: Marking): Row[] {
  const { line, attributes } = indicator
  const texts = [...select(indicator, 'Description'), ...select(indicator, 'Type')].map(({ text }) => text)
  if (attributes.negate === 'true' || texts.some(saysHarmless)) return [{ line, skipped: MARKED_HARMLESS }]
  // This is how MISP writes an attribute without `to_ids`.
  const doubt = select(indicator, 'Confidence', 'Value')[0]?.text.trim() === 'None' ? 'without-to-ids' : undefined
  return select(indicator, 'Observable')
    .flatMap((observable) => readObservable(observable, false))
    .map((row) => ('listing' in row ? { ...row, marking, doubt } : row))
}

/** One half of `A AND B` may be innocent, though a file's hash never is. */
function readObservable(observable: Element, isHalf: boolean): Row[] {
  const { line, attributes } = observable
  if (attributes.idref) return [{ line, skipped: 'observable that is defined elsewhere' }]
  if (attributes.negate === 'true') return [{ line, skipped: NO_SINGLE_VALUE }]
  const [composition] = select(observable, 'Observable_Composition')
  if (composition) {
    const parts = select(composition, 'Observable')
    return parts.flatMap((part) =>
      readObservable(part, isHalf || (composition.attributes.operator === 'AND' && parts.length > 1)),
    )
  }
  const [properties] = select(observable, 'Object', 'Properties')
  const kind = properties?.attributes['xsi:type']?.split(':').at(-1) ?? ''
  const [path = '', type] = Object.hasOwn(OBJECTS, kind) ? (OBJECTS[kind] ?? []) : []
  const values = properties ? select(properties, ...path.split('/')) : []
  if (values.length === 0) return [{ line, skipped: 'of a type that is no indicator' }]
  return values.flatMap(({ line, text, attributes }): Row[] =>
    (attributes.condition ?? 'Equals') !== 'Equals' || (isHalf && type !== 'hash')
      ? [{ line, skipped: NO_SINGLE_VALUE }]
      : text.split('##comma##').map((value) => ({ line, listing: { value, type } })),
  )
}
