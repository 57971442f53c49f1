import { getSpan } from '../indicators/keys.ts'

/** Joins a table's `host_key` to the spans in `?1`. `span.key` is then the index of the domain that was asked for. */
export function underDomains(table: string): string {
  return `json_each(?1) span CROSS JOIN ${table} ON host_key >= span.value ->> 0 AND host_key < span.value ->> 1`
}

export function toSpans(domains: string[]): string {
  return JSON.stringify(domains.map((value) => getSpan({ type: 'domain', value })))
}
