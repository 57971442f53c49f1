import { Buffer } from 'node:buffer'
import { timingSafeEqual } from 'node:crypto'
import { type Caller, findCaller, type PresentedKey, parseKey } from '../accounts/keys.ts'
import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { sha256Hex } from '../platform/vault.ts'
import type { RequestContext } from './route.ts'

/** The agent-security routes take `X-API-Key` in place of a bearer token. */
export type KeyRule = 'key' | 'agent-key'

export function invalidKey(): Refusal {
  return new Refusal('invalid_key', 'The API key is invalid or deactivated.')
}

/** The key as sent, if any. */
export function getKeyText(c: RequestContext, rule: KeyRule = 'key'): string | undefined {
  return c.req.header('x-rs-api-key') || (rule === 'agent-key' ? c.req.header('x-api-key') : getBearer(c))
}

/** Refuses a missing or malformed key, without asking the database. */
export function readKey(c: RequestContext, rule: KeyRule = 'key'): PresentedKey {
  const text = getKeyText(c, rule)
  if (!text) {
    const other = rule === 'agent-key' ? 'X-API-Key' : 'Authorization: Bearer'
    throw new Refusal('invalid_key', `The API key is missing. Send it in X-RS-API-KEY or ${other}.`)
  }
  const key = parseKey(text)
  if (!key) throw invalidKey()
  return key
}

export async function authenticate(env: Env, key: PresentedKey): Promise<Caller> {
  const caller = await findCaller(env, key)
  if (!caller) throw invalidKey()
  return caller
}

export function authenticateAdmin(c: RequestContext): void {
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
