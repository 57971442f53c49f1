import { isObject } from '../../../shared/platform/is-object.ts'
import { type Cells, listObjects, type Row } from '../row.ts'

/** The attribute types, and halves of composite types, that are indicators. */
const TYPES = new Set(
  'ip ip-src ip-dst domain hostname url email email-src md5 sha1 sha256 btc phone-number'.split(' '),
)

const isTrue = (flag: unknown) => /^(1|true)$/i.test(String(flag))

export function isMisp(value: Cells): boolean {
  return (
    isObject(value.Event) ||
    'Attribute' in value ||
    'Object' in value ||
    ('value' in value && ('to_ids' in value || 'event_id' in value))
  )
}

/** The indicators of a MISP event, object or attribute. */
export function readMisp(value: Cells, line: number, inherited: Cells[] = []): Row[] {
  if (isTrue(value.deleted)) return [{ line, skipped: 'deleted attribute or object' }]
  const tags = [...listObjects(value.Tag), ...inherited]
  if ('value' in value) return readAttribute(value, line, [...tags, ...listObjects(listObjects(value.Event)[0]?.Tag)])
  return listObjects([value.Event, value.Attribute, value.Object].flat()).flatMap((one) => readMisp(one, line, tags))
}

function readAttribute(attribute: Cells, line: number, tags: Cells[]): Row[] {
  // Without this flag, an attribute is context: the victim's own address, or a page that describes the attack.
  if (!isTrue(attribute.to_ids ?? true)) return [{ line, skipped: 'attribute without to_ids' }]
  const findTag = (pattern: RegExp) => tags.map(({ name }) => pattern.exec(String(name).trim())?.[1]).find(Boolean)
  const common = {
    first_seen: attribute.first_seen || attribute.timestamp,
    last_seen: attribute.last_seen || attribute.timestamp,
    malware: findTag(/^misp-galaxy:(?:malpedia|ransomware|mitre-malware|tool|stealer|rat|botnet|banker)="(.+)"$/),
    threat_actor: findTag(/^misp-galaxy:(?:threat-actor|mitre-intrusion-set)="(.+)"$/),
  }
  const types = String(attribute.type).replace('malware-sample', 'filename|md5').split('|')
  const text = String(attribute.value)
  const bar = text.lastIndexOf('|')
  const values = types.length === 2 ? [text.slice(0, Math.max(bar, 0)), text.slice(bar + 1)] : [text]
  const rows = types.flatMap((type, at) =>
    TYPES.has(type) ? [{ line, cells: { value: values[at], type, ...common } }] : [],
  )
  return rows.length > 0 ? rows : [{ line, skipped: 'attribute of a type that is no indicator' }]
}
