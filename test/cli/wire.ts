import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, beforeEach } from 'vitest'
import { listen } from '../../simulator/listen.ts'
import type { Stack } from '../support/stack.ts'

/** `lose` lets the service do the work, and then drops its reply. */
type Mishap = 'lose' | { status: number; headers?: Record<string, string>; body?: string } | null

/** A proxy in front of the stack, which keeps all that is sent through it. */
export function useWire(stack: Stack) {
  const wire = {
    url: '',
    requests: [] as { path: string; headers: Record<string, string>; body: string }[],
    /** What befalls the next requests, in turn. */
    mishaps: [] as Mishap[],
    /** Which of the texts were sent, in any part of a request. */
    find: (...texts: string[]) => texts.filter((one) => JSON.stringify(wire.requests).includes(one)),
  }
  const server = createServer(async (request, response) => {
    const { host, connection, 'content-length': length, ...headers } = request.headers as Record<string, string>
    const sent = { path: String(request.url), headers, body: await text(request) }
    wire.requests.push(sent)
    const mishap = wire.mishaps.shift()
    if (mishap && mishap !== 'lose') return void response.writeHead(mishap.status, mishap.headers).end(mishap.body)
    const answer = await stack.post(sent.path, sent.body, headers)
    if (mishap) return void response.destroy()
    const passed = [...answer.headers].filter(([name]) => /^(x-|retry-after)/.test(name))
    response.writeHead(answer.status, Object.fromEntries(passed)).end(JSON.stringify(answer.body))
  })
  beforeAll(async () => {
    wire.url = `http://${await listen(server)}`
  })
  beforeEach(() => {
    Object.assign(wire, { requests: [], mishaps: [] })
  })
  afterAll(() => void server.close().closeAllConnections())
  return wire
}
