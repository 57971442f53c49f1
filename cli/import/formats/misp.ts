import { isObject } from '../../../shared/platform/is-object.ts'
import { judgeRemark } from '../labels.ts'
import { combineMarkings, findMarking, type Marking, readDistribution } from '../markings.ts'
import { type Cells, isTrue, listObjects, type Row } from '../row.ts'

/** The attribute types, and halves of composite types, that are indicators. */
const TYPES = new Set(
  'ip ip-src ip-dst domain hostname url email email-src md5 sha1 sha256 btc phone-number'.split(' '),
)

/** Without `to_ids`, these hold the victim's own address, or a page that describes the attack. */
const CONTEXT = /^(external analysis|targeting data|internal reference|antivirus detection|support tool)$/i

export function isMisp(value: Cells): boolean {
  return (
    isObject(value.Event) ||
    'Attribute' in value ||
    'Object' in value ||
    ('value' in value && ('to_ids' in value || 'event_id' in value))
  )
}

/** The indicators of a MISP event, object or attribute. `holders` are the object and the event around it. */
export function readMisp(value: Cells, line: number, holders: Cells[] = []): Row[] {
  if (isTrue(value.deleted)) return [{ line, skipped: 'deleted attribute or object' }]
  // A search for attributes puts the object and the event inside each.
  if ('value' in value)
    return readAttribute(value, line, [value, ...holders, ...listObjects([value.Object, value.Event])])
  const members = listObjects([value.Event, value.Attribute, value.Object].flat())
  return members.flatMap((one) => readMisp(one, line, [value, ...holders]))
}

function readAttribute(attribute: Cells, line: number, owners: Cells[]): Row[] {
  const tags = owners.flatMap(({ Tag }) => listObjects(Tag).map(({ name }) => String(name).trim()))
  const findTag = (pattern: RegExp) => tags.map((name) => pattern.exec(name)?.[1]).find(Boolean)
  const fields = {
    first_seen: attribute.first_seen || attribute.timestamp,
    last_seen: attribute.last_seen || attribute.timestamp,
    malware: findTag(/^misp-galaxy:(?:malpedia|ransomware|mitre-malware|tool|stealer|rat|botnet|banker)="(.+)"$/),
    threat_actor: findTag(/^misp-galaxy:(?:threat-actor|mitre-intrusion-set)="(.+)"$/),
  }
  const distributions = owners.map(({ distribution }) => readDistribution(distribution))
  const marking = combineMarkings(findMarking(tags.join(' ')), ...distributions)
  const object = owners.find((one) => 'meta-category' in one)
  if (object?.name === 'x509') return [{ line, skipped: 'attribute of a certificate' }]
  const skipped = judgeRemark(attribute.comment, attribute.type) ?? judgeRemark(object?.comment, attribute.type)
  return skipped ? [{ line, skipped }] : listAttribute(attribute, line, fields, marking)
}

/** By its `type`, `value`, `category` and `to_ids`, which MISP's CSV has too. */
export function listAttribute(attribute: Cells, line: number, fields: Cells, marking: Marking): Row[] {
  const doubt = isTrue(attribute.to_ids ?? true) ? undefined : 'without-to-ids'
  if (doubt && CONTEXT.test(String(attribute.category))) return [{ line, skipped: 'attribute that gives context' }]
  const types = String(attribute.type).trim().toLowerCase().replace('malware-sample', 'filename|md5').split('|')
  const text = String(attribute.value)
  const bar = text.lastIndexOf('|')
  const values = types.length === 2 ? [text.slice(0, Math.max(bar, 0)), text.slice(bar + 1)] : [text]
  const rows = types.flatMap((type, at): Row[] =>
    TYPES.has(type) ? [{ line, listing: { ...fields, value: values[at], type }, marking, doubt }] : [],
  )
  return rows.length > 0 ? rows : [{ line, skipped: 'attribute of a type that is no indicator' }]
}
