import { findMarking, type Marking } from '../../markings.ts'
import type { Row } from '../../row.ts'
import { NO_SINGLE_VALUE } from '../stix.ts'
import { type Element, listDescendants, select } from './elements.ts'

/** The search terms whose values are indicators. */
const TERMS: [RegExp, string][] = [
  [/^FileItem\/(Md5|Sha1|Sha256)sum$/i, 'hash'],
  [/^(Network\/DNS|DnsEntryItem\/(Host|RecordName)|UrlHistoryItem\/HostName)$/i, 'domain'],
  [/^(PortItem\/remoteIP|RouteEntryItem\/Destination|DnsEntryItem\/RecordData\/IPv4Address)$/i, 'ip'],
  [/^(UrlHistoryItem\/URL|Network\/URI)$/i, 'url'],
  [/^Email\/From$/i, 'email'],
]

/** The values of OpenIOC 1.0 or 1.1 that accuse by themselves. */
export function readOpenIoc(root: Element): Row[] {
  const notes = listDescendants(root).filter(({ name }) => name !== 'Content')
  return readItems(root, false, findMarking(notes.map(({ text }) => text).join(' ')))
}

/** One half of `A AND B` may be innocent, though a file's hash never is. */
function readItems(element: Element, isHalf: boolean, marking: Marking): Row[] {
  const { name, line, attributes, children } = element
  if (name !== 'IndicatorItem') {
    const joins = attributes.operator?.toUpperCase() === 'AND' && children.length > 1
    return children.flatMap((child) => readItems(child, isHalf || joins, marking))
  }
  const search = select(element, 'Context')[0]?.attributes.search ?? ''
  const type = TERMS.find(([term]) => term.test(search))?.[1]
  if (!type) return [{ line, skipped: 'of a type that is no indicator' }]
  const isMatch = /^(is|contains)$/.test(attributes.condition ?? '') && attributes.negate !== 'true'
  if (!isMatch || (isHalf && type !== 'hash')) return [{ line, skipped: NO_SINGLE_VALUE }]
  // Some versions of MISP leave the content empty, and write the value as the id.
  const value = select(element, 'Content')[0]?.text.trim() || attributes.id
  return [{ line, listing: { value, type }, marking }]
}
