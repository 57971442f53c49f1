import type { Line } from '../../read-lines.ts'
import { Unreadable } from '../../read-text.ts'
import { type Cells, listObjects } from '../row.ts'
import { parseJson } from './parse-json.ts'

/** The `malware` and `threat_actor` of indicators, by their STIX ids. */
export type StixNames = ReadonlyMap<unknown, Cells>

const FIELDS = new Map<unknown, string>([
  ['malware', 'malware'],
  ['threat-actor', 'threat_actor'],
  ['intrusion-set', 'threat_actor'],
])
const MAY_MATTER = /"(malware|threat-actor|intrusion-set|indicates)"/

/** What each indicator `indicates`. A relationship may stand anywhere in a bundle, so this takes a pass of its own. */
export async function readStixNames(batches: AsyncIterable<Line[]>): Promise<StixNames> {
  const named = new Map<unknown, Cells>()
  const links: [indicator: unknown, target: unknown][] = []
  const note = ({ type, id, name, objects, relationship_type, source_ref, target_ref, revoked }: Cells) => {
    const field = FIELDS.get(type)
    if (field) named.set(id, { [field]: name })
    if (relationship_type === 'indicates' && revoked !== true) links.push([source_ref, target_ref])
    listObjects(objects).forEach(note)
  }
  try {
    for await (const entries of batches)
      for (const { text } of entries) if (MAY_MATTER.test(text)) listObjects(parseJson(text)).forEach(note)
  } catch (error) {
    // The pass that imports will meet the same fault, and report it.
    if (!(error instanceof Unreadable)) throw error
  }
  const names = new Map<unknown, Cells>()
  for (const [indicator, target] of links) names.set(indicator, { ...named.get(target), ...names.get(indicator) })
  return names
}
