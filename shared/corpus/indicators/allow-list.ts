import { getDomainAncestry } from '../../identifiers/domain.ts'
import type { Indicator } from '../../identifiers/indicator.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import { getSpan, isAddress, type Span } from './keys.ts'

/**
 * What a list's entries protect.
 * - `hosts`: each name, and the names above it, whose listing would flag it. A tenant below it can be listed.
 * - `zones`: those, and every name below.
 * - `shared ranges`: every address and range that touches one.
 * - `rented ranges`: every range that touches one. A single address has one tenant, and can be listed.
 */
export type Protection = 'hosts' | 'zones' | 'shared ranges' | 'rented ranges'

export interface AllowedEntries {
  protects: Protection
  /** Completes "value …". */
  reason: string
  /** Domains, or addresses and ranges, in normal form. */
  entries: string[]
}

/** Why the indicator may not be listed, or null. */
export type AllowList = (indicator: Indicator) => string | null

export function createAllowList(lists: AllowedEntries[]): AllowList {
  const hosts = new Map<string, string>()
  const zones = new Map<string, string>()
  const ranges: (AllowedEntries & { spans: Span[] })[] = []
  for (const list of lists) {
    const { protects, reason, entries } = list
    if (protects.endsWith('ranges')) ranges.push({ ...list, spans: toSortedSpans(entries) })
    else for (const name of entries.flatMap(getDomainAncestry)) hosts.set(name, hosts.get(name) ?? reason)
    if (protects === 'zones') for (const name of entries) zones.set(name, reason)
  }

  return function findReason({ type, value }): string | null {
    if (type === 'domain') return hosts.get(value) ?? findZone(zones, value)
    if (type === 'url') {
      // A home page stands for its host. Any other page condemns nobody else.
      if (!/^https?:\/\/[^/]+\/$/.test(value)) return null
      const host = getUrlHost(value)
      return findReason(
        isAddress(host) ? { type: 'ip', value: host } : { type: 'domain', value: host.replace(/^www\./, '') },
      )
    }
    if (type !== 'ip' && type !== 'cidr') return null
    const span = getSpan({ type, value })
    const applying = ranges.filter(({ protects }) => type === 'cidr' || protects === 'shared ranges')
    return applying.find(({ spans }) => overlaps(spans, span))?.reason ?? null
  }
}

function findZone(zones: Map<string, string>, name: string): string | null {
  const dot = name.indexOf('.')
  return dot === -1 ? null : (zones.get(name) ?? findZone(zones, name.slice(dot + 1)))
}

/** By their start, each end raised to the furthest so far, so that one search settles an overlap. */
function toSortedSpans(ranges: string[]): Span[] {
  const spans = ranges.map((value) => getSpan({ type: 'cidr', value })).sort(([a], [b]) => (a < b ? -1 : 1))
  let furthest = ''
  return spans.map(([from, to]) => {
    if (to > furthest) furthest = to
    return [from, furthest]
  })
}

function overlaps(spans: Span[], [from, to]: Span): boolean {
  let [low, high] = [0, spans.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((spans[middle]?.[0] ?? '') < to) low = middle + 1
    else high = middle
  }
  return (spans[low - 1]?.[1] ?? '') > from
}
