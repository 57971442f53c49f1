import { SECOND } from './time.ts'

/**
 * The wait that a reply asks for, in whole seconds: `Retry-After` in either of its forms (RFC 9110, section 10.2.3),
 * or else `t=` of `RateLimit`, or else the time until the `X-RateLimit-Reset` of a spent limit.
 */
export function readRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('retry-after')?.trim() ?? /;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1]
  const seconds = value ? toSeconds(value) : getSecondsToReset(headers)
  return Number.isFinite(seconds) && seconds > 0 ? Math.ceil(seconds) : undefined
}

function toSeconds(value: string): number {
  return /^\d+(\.\d+)?$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / SECOND
}

/** Only epoch seconds are read. Taken for those, another provider's milliseconds would pause it for ever. */
function getSecondsToReset(headers: Headers): number {
  const reset = headers.get('x-ratelimit-reset') ?? ''
  const isSpent = headers.get('x-ratelimit-remaining') === '0' && /^\d{10}$/.test(reset)
  return isSpent ? Number(reset) - Date.now() / SECOND : 0
}
