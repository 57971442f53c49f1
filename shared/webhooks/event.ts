import { Buffer } from 'node:buffer'
import { toIso } from '../platform/time.ts'
import { sha256Hex } from '../platform/vault.ts'
import type { Notice, NoticeType } from './notices.ts'

export interface WebhookEvent {
  id: string
  type: NoticeType
  body: string
}

/** Standard Webhooks advises bodies under 20 kB. This leaves room for the members around the payload. */
export const MOST_PAYLOAD_BYTES = 19_500
const ITEM_LIMITS = [100, 50, 25, 10, 5, 2, 1, 0]
const LONGEST_SHORTENED_TEXT = 2000

/** The same notice always gives the same id. It is a hash because a signed id may not hold a dot. */
export function createEvent({ id: noticeId, type, payload }: Omit<Notice, 'accountId'>, at: number): WebhookEvent {
  const id = `evt_${sha256Hex(noticeId).slice(0, 32)}`
  const body = JSON.stringify({ type, timestamp: toIso(at), source: 'redshank', payload: { ...fit(payload), id } })
  return { id, type, body }
}

/** Keeps as many items of each list as there is room for, and names every member that lost something. */
function fit(payload: Record<string, unknown>): object {
  const fits = (value: object) => Buffer.byteLength(JSON.stringify(value)) <= MOST_PAYLOAD_BYTES
  if (fits(payload)) return payload
  for (const mostItems of ITEM_LIMITS) {
    const cut = new Set<string>()
    const members = Object.entries(payload).map(([name, value]) => [
      name,
      shorten(value, mostItems, () => cut.add(name)),
    ])
    const shortened = { ...Object.fromEntries(members), shortened: true, shortened_fields: [...cut] }
    if (fits(shortened)) return shortened
  }
  const { endpoint, request_id, degraded, ...rest } = payload
  return { endpoint, request_id, degraded, shortened: true, shortened_fields: Object.keys(rest) }
}

function shorten(value: unknown, mostItems: number, onCut: () => void): unknown {
  if (typeof value === 'string' && value.length > LONGEST_SHORTENED_TEXT) {
    onCut()
    return `${value.slice(0, LONGEST_SHORTENED_TEXT).toWellFormed()}…`
  }
  if (Array.isArray(value)) {
    if (value.length > mostItems) onCut()
    return value.slice(0, mostItems).map((item) => shorten(item, mostItems, onCut))
  }
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, shorten(member, mostItems, onCut)]))
}
