import { SECOND } from '../platform/time.ts'

/** `Retry-After` in whole seconds, from either of its forms (RFC 9110, section 10.2.3). */
export function readRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('retry-after')?.trim()
  if (!value) return undefined
  const seconds = /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / SECOND
  return Number.isFinite(seconds) && seconds > 0 ? Math.ceil(seconds) : undefined
}
