import type { IndicatorType } from '../../identifiers/indicator.ts'
import type { Env } from '../../platform/env.ts'

/** A row of `publications`; the schema says what each column is. */
export interface Publication {
  added_at: number
  created_at: number
  indicator_id: number
  nonce: string
  revoked_at: number
  live: number
  type: Exclude<IndicatorType, 'email' | 'phone'>
  value: string
  sources: string
  malware: string | null
  actor: string | null
  reference: string | null
  confidence: number
  tlp: number
  valid_from: number
  valid_until: number
}

/** SQL over the publication `p`, with a value for each `?`. */
export type Condition = [sql: string, ...values: unknown[]]

export interface Selection {
  where: Condition[]
  limit: number
  offset?: number
  newestFirst?: boolean
  /** Further columns, as SQL. */
  columns?: string[]
}

/** Whether the publication `p` is listed now. */
export const IS_ACTIVE = "(p.live AND p.valid_until > unixepoch('subsec') * 1000)"

const toSql = (where: Condition[]) => where.map(([sql]) => `(${sql})`).join(' AND ') || 'true'
const toValues = (where: Condition[]) => where.flatMap(([, ...values]) => values)

export const joinConditions = (where: Condition[]): Condition => [toSql(where), ...toValues(where)]

/** Publications in the order of their date added. */
export async function listPublications<Extra>(
  env: Env<'CORPUS'>,
  selection: Selection,
): Promise<(Publication & Extra)[]> {
  const { where, limit, offset = 0, newestFirst, columns = [] } = selection
  const { results } = await env.CORPUS.prepare(
    `SELECT ${['p.*', ...columns].join(', ')} FROM publications p
    WHERE ${toSql(where)}
    ORDER BY added_at ${newestFirst ? 'DESC' : ''} LIMIT ? OFFSET ?`,
  )
    .bind(...toValues(where), limit, offset)
    .all<Publication & Extra>()
  return results
}

/** The date added of the last among the first `count` publications. Null where there are fewer. */
export function findLastWithin(
  env: Env<'CORPUS'>,
  { where, newestFirst }: Pick<Selection, 'where' | 'newestFirst'>,
  count: number,
): Promise<number | null> {
  return env.CORPUS.prepare(
    `SELECT added_at FROM publications p WHERE ${toSql(where)} ORDER BY added_at ${newestFirst ? 'DESC' : ''} LIMIT 1 OFFSET ?`,
  )
    .bind(...toValues(where), count - 1)
    .first<number>('added_at')
}

/** The digit that starts a UUID's fourth group. It keeps those of events and indicators apart. */
const VARIANTS = { indicator: '8', event: '9' }
type UuidKind = keyof typeof VARIANTS

/** A version 4 UUID whose last group is a row's id, so that finding it needs no index of random values. */
export function writeUuid(nonce: string, id: number, kind: UuidKind): string {
  const last = id.toString(16).padStart(12, '0')
  return `${nonce.slice(0, 8)}-${nonce.slice(8, 12)}-4${nonce.slice(12, 15)}-${VARIANTS[kind]}${nonce.slice(15)}-${last}`
}

/** The id and the nonce of each text that is a UUID of that kind. */
export function readUuids(texts: string[], kind: UuidKind): [id: number, nonce: string][] {
  const form = new RegExp(`^(\\w{8})-(\\w{4})-4(\\w{3})-${VARIANTS[kind]}(\\w{3})-([0-9a-f]{12})$`)
  return texts.flatMap((text): [number, string][] => {
    const groups = form.exec(text.toLowerCase())?.slice(1)
    return groups ? [[Number(`0x${groups.pop()}`), groups.join('')]] : []
  })
}

export function toUuid({ nonce, indicator_id }: Publication): string {
  return writeUuid(nonce, indicator_id, 'indicator')
}

export function hasUuid(uuids: string[]): Condition {
  const versions = `SELECT added_at FROM json_each(?) pair
    CROSS JOIN publications ON indicator_id = pair.value ->> 0 AND nonce = pair.value ->> 1`
  return [`added_at IN (${versions})`, JSON.stringify(readUuids(uuids, 'indicator'))]
}

/** Publications of the indicators that have one of these keys now. */
export function hasKey(keys: string[]): Condition {
  const versions = `SELECT added_at FROM json_each(?) wanted
    CROSS JOIN indicators i ON i.key = wanted.value CROSS JOIN publications ON indicator_id = i.id`
  return [`added_at IN (${versions})`, JSON.stringify(keys)]
}
