import type { Tlp } from '../../../shared/corpus/tlp.ts'
import { parseJson } from '../../../shared/engines/lists/parse-json.ts'
import { isObject } from '../../../shared/platform/is-object.ts'
import { combineMarkings, findMarking, type Marking, readMarking } from '../markings.ts'
import { type Cells, listObjects } from '../row.ts'

const FIELDS = new Map<unknown, string>([
  ['malware', 'malware'],
  ['threat-actor', 'threat_actor'],
  ['intrusion-set', 'threat_actor'],
])
const MAY_MATTER = /"(malware|threat-actor|intrusion-set|indicates|marking-definition|object_refs)"/

/** A bundle need not define these: TLP 1 in STIX 2.1, section 7.2.1.4, then OASIS's extension for TLP 2.0. */
const STANDARD_MARKINGS: Record<string, Tlp> = {
  '613f2e26-407d-48c7-9eca-b8e91df99dc9': 'clear',
  '34098fce-860f-48ae-8e50-ebd3cc5e41da': 'green',
  'f88d31f6-486f-44da-b317-01333bde0b82': 'amber',
  '5e57c739-391a-4eb3-b6be-7d15ca92d5ed': 'red',
  '94868c89-83c2-464b-929b-a1a8aa3c8487': 'clear',
  'bab4a63c-aed9-4cf5-a766-dfca5abac2bb': 'green',
  '55d920b0-5e8b-4f79-9ee9-91f868d9b421': 'amber',
  '939a9414-2ddd-4d32-a0cd-375ea402b003': 'amber+strict',
  'e828b379-4e03-4974-9ac4-e53a884c97c1': 'red',
}

/** What other objects say of an indicator. They may stand anywhere in a bundle, so they are noted in a pass before. */
export class StixLinks {
  readonly #names = new Map<unknown, Cells>()
  readonly #indicated = new Map<unknown, unknown[]>()
  /** The reports and groupings that hold an object. MISP marks an event's report, and not its indicators. */
  readonly #holders = new Map<unknown, Cells[]>()
  readonly #markings = new Map<unknown, Marking>(
    Object.entries(STANDARD_MARKINGS).map(([uuid, level]) => [`marking-definition--${uuid}`, level]),
  )

  note(entry: string): void {
    if (MAY_MATTER.test(entry)) for (const object of listObjects(parseJson(entry))) this.#noteObject(object)
  }

  /** The `malware` and `threat_actor` that it `indicates`. */
  getNames(indicator: Cells): Cells {
    const targets = this.#indicated.get(indicator.id) ?? []
    return targets.reduce<Cells>((names, target) => Object.assign({}, this.#names.get(target), names), {})
  }

  getMarking(indicator: Cells): Marking {
    return [indicator, ...(this.#holders.get(indicator.id) ?? [])]
      .flatMap(({ object_marking_refs, granular_markings, labels }) => [
        ...[object_marking_refs, listObjects(granular_markings).map((one) => one.marking_ref)]
          .flat()
          .map((id) => (!id || this.#markings.has(id) ? this.#markings.get(id) : 'unreadable')),
        findMarking(String(labels)),
      ])
      .reduce((strictest, one) => combineMarkings(strictest, one), undefined)
  }

  #noteObject(object: Cells): void {
    const { type, id, name, object_refs, object_marking_refs, granular_markings, labels } = object
    const field = FIELDS.get(type)
    if (field) this.#names.set(id, { [field]: name })
    if (object.relationship_type === 'indicates' && object.revoked !== true)
      append(this.#indicated, object.source_ref, object.target_ref)
    if (type === 'marking-definition' && !this.#markings.has(id)) this.#markings.set(id, readDefinition(object))
    if ((type === 'report' || type === 'grouping') && Array.isArray(object_refs)) {
      const holder = { object_marking_refs, granular_markings, labels }
      for (const member of object_refs) append(this.#holders, member, holder)
    }
    for (const inner of listObjects(object.objects)) this.#noteObject(inner)
  }
}

/** Undefined for a marking that gives no level, such as a copyright statement. */
function readDefinition({ name, definition, extensions }: Cells): Marking {
  const parts = listObjects([definition, ...(isObject(extensions) ? Object.values(extensions) : [])])
  const levels = parts.map((part) => readMarking(part.tlp ?? part.tlp_2_0) ?? findMarking(String(part.statement)))
  return levels.reduce((strictest, one) => combineMarkings(strictest, one), findMarking(String(name)))
}

function append<T>(lists: Map<unknown, T[]>, key: unknown, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}
