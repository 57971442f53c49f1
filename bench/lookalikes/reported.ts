import type { Brand } from '../../shared/engines/lookalikes/candidates.ts'
import { splitDomain } from '../../shared/identifiers/domain.ts'

export interface Reported extends Brand {
  /** The registrable domains that were reported for imitating the brand. */
  domains: string[]
}

/** Reads a table with a header row, a brand's domain in the first column and a lookalike in the second. */
export function parseReported(table: string): Reported[] {
  const [, ...rows] = table.trim().split(/\r?\n/)
  const groups = Map.groupBy(
    rows.map((row) => row.split('\t')),
    ([brand = '']) => brand,
  )
  return [...groups].map(([brand, group]) => {
    const parts = splitDomain(brand)
    if (!parts) throw new Error(`"${brand}" is not a registrable domain.`)
    return { label: parts.label, suffix: parts.suffix, domains: group.map(([, domain = '']) => domain) }
  })
}
