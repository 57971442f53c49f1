import type { ServerResponse } from 'node:http'

export const FAULTS = ['500', '429', '401', 'timeout', 'reset', 'html', 'cut-off', 'wrong-shape'] as const
/** One of the common faults, or a reply to give in the provider's place. A body that is no string is sent as JSON. */
export type Fault = (typeof FAULTS)[number] | { status: number; body: unknown }

const JSON_TYPE = { 'content-type': 'application/json' }

export function playFault(fault: Fault, response: ServerResponse): void {
  const reply = (status: number, headers: Record<string, string>, body: string) =>
    response.writeHead(status, headers).end(body)
  if (typeof fault === 'object') {
    const { status, body } = fault
    if (typeof body === 'string') reply(status, { 'content-type': 'text/html' }, body)
    else reply(status, JSON_TYPE, JSON.stringify(body))
    return
  }
  const plays: Record<typeof fault, () => unknown> = {
    500: () => reply(500, JSON_TYPE, '{"message":"Internal error"}'),
    429: () => reply(429, { ...JSON_TYPE, 'retry-after': '7' }, '{"message":"Too many requests"}'),
    401: () => reply(401, JSON_TYPE, '{"message":"Unauthorized"}'),
    timeout: () => {},
    reset: () => response.socket?.resetAndDestroy(),
    html: () =>
      reply(
        200,
        { 'content-type': 'text/html' },
        '<!doctype html><title>Just a moment</title><p>Checking your browser',
      ),
    'cut-off': () => reply(200, JSON_TYPE, '{"data":[{"id":"1","na'),
    'wrong-shape': () => reply(200, JSON_TYPE, '{"unexpected":[1,2,3]}'),
  }
  plays[fault]()
}
