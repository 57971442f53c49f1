import { isObject } from '../../../shared/platform/is-object.ts'
import { judgeRemark } from '../labels.ts'
import { type Cells, listObjects, type Row } from '../row.ts'
import type { StixLinks } from './stix-links.ts'

export const NO_SINGLE_VALUE = 'pattern that is not a choice of single values'

const COMPARISON =
  /(?<![\w-])([\w-]+:[\w.'*[\]-]+)\s*(=|ISSUBSET|IN\b)\s*('(?:[^'\\]|\\.)*'|\(\s*(?:'(?:[^'\\]|\\.)*'[\s,]*)+\))/g
/** One that is not closed runs to the end, so that no later quote is tried as a start. */
const STRING = /'((?:[^'\\]|\\.)*)'?/g

/** An address may be a range, so its type is left to its shape. */
const PATHS: [RegExp, string][] = [
  [/^ipv[46]-addr:value$|^network-traffic:(src|dst)_ref\.value$/, 'auto'],
  [/^domain-name:value$/, 'domain'],
  [/^url:value$/, 'url'],
  [/^email-addr:value$|^email-message:(from|sender)_ref\.value$/, 'email'],
  [/^file:hashes\.'?md5'?$/i, 'md5'],
  [/^file:hashes\.'?sha-?1'?$/i, 'sha1'],
  [/^file:hashes\.'?sha-?256'?$/i, 'sha256'],
  [/^(x-[\w-]*|cryptocurrency-)wallet:(value|address)$/, 'wallet'],
]

const findType = (path: string) => PATHS.find(([pattern]) => pattern.test(path))?.[1]

export function isStix({ type, id, objects }: Cells): boolean {
  return (typeof id === 'string' && id.startsWith(`${type}--`)) || (type === 'bundle' && Array.isArray(objects))
}

/** The indicators of a STIX 2.0 or 2.1 object. An observable by itself accuses nothing, and is skipped. */
export function readStix(object: Cells, line: number, links: StixLinks): Row[] {
  if (object.type === 'bundle') return listObjects(object.objects).flatMap((one) => readStix(one, line, links))
  const skip = (skipped: string) => [{ line, skipped }]
  if (object.type !== 'indicator') return skip('STIX object that is no indicator')
  if (String(object.revoked).toLowerCase() === 'true') return skip('revoked indicator')
  if (/\bbenign\b/.test(String([object.indicator_types, object.labels]))) return skip('indicator marked benign')
  if ((object.pattern_type ?? 'stix') !== 'stix') return skip('pattern in another language')
  if (typeof object.pattern !== 'string') return [{ line, fault: 'pattern is required.' }]

  const values = readPattern(object.pattern)
  if (!values) return skip(NO_SINGLE_VALUE)
  const names = links.getNames(object)
  const common = {
    confidence: object.confidence,
    first_seen: object.valid_from,
    last_seen: object.modified,
    expires_at: object.valid_until,
    reference: listObjects(object.external_references).find(({ url }) => url)?.url,
    malware: findExtra(object, 'malware') ?? names.malware,
    threat_actor: findExtra(object, 'threat_actor') ?? names.threat_actor,
  }
  const marking = links.getMarking(object)
  // MISP's export of STIX keeps the flag as a label.
  const doubt = /misp:to_ids="false"/i.test(String(object.labels)) ? 'without-to-ids' : undefined
  return values.map((value): Row => {
    const skipped = judgeRemark(object.description, value.type)
    return skipped ? { line, skipped } : { line, listing: { ...value, ...common }, marking, doubt }
  })
}

/** Null unless each value accuses by itself: one half of `A AND B` may be innocent, though a file's hash never is. */
function readPattern(pattern: string): Cells[] | null {
  const comparisons = [...pattern.matchAll(COMPARISON)].flatMap(([, path = '', , operand = '']) =>
    [...operand.matchAll(STRING)].map(([, text = '']) => ({ path, value: text.replace(/\\(.)/g, '$1') })),
  )
  const joints = pattern.replace(COMPARISON, '').replace(STRING, '')
  const isChoice = !/\b(AND|FOLLOWEDBY|REPEATS)\b/.test(joints)
  const isOneThing =
    !joints.includes('FOLLOWEDBY') && comparisons.every(({ path }) => /^(file|network-traffic):/.test(path))
  const values = comparisons.flatMap(({ path, value }) => (findType(path) ? [{ value, type: findType(path) }] : []))
  return (isChoice || isOneThing) && values.length > 0 ? values : null
}

/** A custom property such as `x_vendor_malware`. */
function findExtra(object: Cells, field: string): unknown {
  const name = Object.keys(object).find((key) => key.startsWith('x_') && key.endsWith(`_${field}`))
  return name && !isObject(object[name]) ? object[name] : undefined
}
