import { SECOND } from '../platform/time.ts'

/** `Retry-After` in whole seconds, from either of its forms (RFC 9110, section 10.2.3), or else `t=` of `RateLimit`. */
export function readRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('retry-after')?.trim() ?? /;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1]
  if (!value) return undefined
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / SECOND
  return Number.isFinite(seconds) && seconds > 0 ? Math.ceil(seconds) : undefined
}
