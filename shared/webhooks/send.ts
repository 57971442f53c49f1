import { Buffer } from 'node:buffer'
import { createHmac, randomBytes } from 'node:crypto'
import { createEgress } from '../egress/egress.ts'
import type { Settings } from '../platform/settings.ts'
import { SECOND } from '../platform/time.ts'
import { answered } from '../verdicts/reading.ts'
import type { WebhookEvent } from './event.ts'
import type { NoticeType } from './notices.ts'
import { toSlackMessage } from './slack.ts'
import type { Attempt, Receiver } from './webhook.ts'

export interface Registration extends Receiver {
  accountId: string
  secret: string
  /** Secrets that were rotated out, and sign until their time. */
  retired: { secret: string; until: number }[]
  /** The receiver answered 410. */
  disabled: boolean
}

const SECRET_PREFIX = 'whsec_'
const TIMEOUT = 15 * SECOND

/** Storage format 1 knew no `format`, and wrote "all events" as the list of those that it had. */
const FORMAT_1_TYPES: NoticeType[] = ['asset.matched', 'asset.exposed', 'finding', 'analysis.completed', 'test']

export function parseRegistration(json: string): Registration {
  const stored: Omit<Registration, 'format'> & Partial<Registration> = JSON.parse(json)
  if (stored.format) return { ...stored, format: stored.format }
  const isAll = FORMAT_1_TYPES.every((type) => stored.events?.includes(type))
  return { ...stored, format: 'standard', events: isAll ? null : stored.events }
}

export function createSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64')
}

/** One attempt, signed afresh: receivers refuse a timestamp that is more than five minutes old. */
export async function sendEvent(settings: Settings, registration: Registration, event: WebhookEvent): Promise<Attempt> {
  const { url, authorization, secret, retired } = registration
  const body = registration.format === 'slack' ? toSlackMessage(event.body) : event.body
  const at = Date.now()
  const timestamp = String(Math.floor(at / SECOND))
  const secrets = [secret, ...retired.filter(({ until }) => until > at).map((old) => old.secret)]
  const headers = {
    'content-type': 'application/json',
    'webhook-id': event.id,
    'webhook-timestamp': timestamp,
    'webhook-signature': secrets.map((one) => sign(one, `${event.id}.${timestamp}.${body}`)).join(' '),
    ...(authorization && { authorization }),
  }
  const reply = await createEgress({ settings, deadline: at + TIMEOUT }).stream(
    { source: 'customer-url', url, method: 'POST', headers, body, timeoutMs: TIMEOUT, maxRedirects: 0 },
    async ({ status }) => answered('customer-url', status),
  )
  if (!reply.ok) return { at, status: null, error: `The receiver ${reply.reason}.` }
  return { at, status: reply.value, error: describeStatus(reply.value) }
}

function sign(secret: string, content: string): string {
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64')
  return `v1,${createHmac('sha256', key).update(content).digest('base64')}`
}

function describeStatus(status: number): string | null {
  if (status < 300) return null
  if (status < 400) return `The receiver answered ${status}, and redirects are not followed.`
  return status === 410 ? 'The receiver answered 410, which disables the webhook.' : `The receiver answered ${status}.`
}
