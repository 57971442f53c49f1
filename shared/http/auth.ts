import { Buffer } from 'node:buffer'
import { timingSafeEqual } from 'node:crypto'
import { type PresentedKey, parseKey } from '../accounts/keys.ts'
import { type Action, authenticate, authorise, invalidKey, type Principal } from '../calls/principal.ts'
import { Refusal } from '../platform/errors.ts'
import { sha256Hex } from '../platform/vault.ts'
import type { RequestContext } from './route.ts'

const getOwnHeader = (c: RequestContext) => c.req.header('x-rs-api-key')

/** Where a surface's clients put the key. Every surface takes `X-RS-API-KEY`, and one header more. */
const keyPlaces = {
  key: { header: 'Authorization: Bearer', read: (c: RequestContext) => getOwnHeader(c) || getBearer(c) },
  'agent-key': { header: 'X-API-Key', read: (c: RequestContext) => getOwnHeader(c) || c.req.header('x-api-key') },
  'feed-key': { header: 'Authorization', read: getFeedKey },
}
export type KeyPlace = keyof typeof keyPlaces

/** The key as sent, if any. */
export function getKeyText(c: RequestContext, place: KeyPlace = 'key'): string | undefined {
  return keyPlaces[place].read(c)
}

/** Refuses a missing or malformed key, without asking the database. */
export function readKey(c: RequestContext, place: KeyPlace = 'key'): PresentedKey {
  const text = getKeyText(c, place)
  if (text) return requireKey(text)
  throw new Refusal('invalid_key', `The API key is missing. Send it in X-RS-API-KEY or ${keyPlaces[place].header}.`)
}

export function requireKey(text: string): PresentedKey {
  const key = parseKey(text)
  if (!key) throw invalidKey()
  return key
}

/** The principal of a request, if it may do this. */
export async function admit(
  c: RequestContext<'ACCOUNTS'>,
  action: Action,
  key: PresentedKey = readKey(c),
): Promise<Principal> {
  return authorise(await authenticate(c.env, key), action)
}

/** For TAXII, MISP and the lists, whose clients send a key in many forms. */
export function admitToFeeds(c: RequestContext<'ACCOUNTS'>): Promise<Principal> {
  return admit(c, 'feeds', readKey(c, 'feed-key'))
}

export function admitOperator(c: RequestContext): void {
  const { ADMIN_TOKEN } = c.env
  if (!ADMIN_TOKEN)
    throw new Refusal('not_configured', "The operator's routes are closed, because no ADMIN_TOKEN is set.", {
      status: 401,
    })
  const digest = (text: string) => Buffer.from(sha256Hex(text))
  if (!timingSafeEqual(digest(getBearer(c) ?? ''), digest(ADMIN_TOKEN))) {
    throw new Refusal('invalid_key', 'The admin token is missing or wrong. Send it in Authorization: Bearer.')
  }
}

function getBearer(c: RequestContext): string | undefined {
  return /^bearer\s+(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1]
}

function getFeedKey(c: RequestContext): string | undefined {
  const sent = getOwnHeader(c) || c.req.header('x-misp-auth') || c.req.header('authorization')
  const basic = /^basic\s+(.+)$/i.exec(sent ?? '')?.[1]
  if (!basic) return sent?.replace(/^(bearer|token)\s+/i, '')
  // Under Basic (RFC 7617) the key may be the password or the user name.
  return Buffer.from(basic, 'base64').toString().split(':').findLast(parseKey) ?? sent
}
