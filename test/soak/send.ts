import { sleep } from '../../shared/platform/time.ts'
import type { Answer } from '../support/stack.ts'
import type { World } from './world.ts'

/** A client gives up after this long, which counts as hanging up. */
export const PATIENCE_MS = 8000

export const isVerdict = ({ status, data }: Answer) => status === 200 && (!data.degraded || data.outcome === 'flagged')

/** What the client saw, or null where it hung up or was cut off. */
export async function send(
  world: World,
  path: string,
  body: object,
  headers: Record<string, string>,
  patienceMs = PATIENCE_MS,
): Promise<Answer | null> {
  const signal = AbortSignal.timeout(patienceMs)
  try {
    const response = await fetch(world.stack.url + path, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
      signal,
    })
    const text = await response.text()
    const type = response.headers.get('content-type') ?? ''
    // A reply outside the envelope is still one that the client saw.
    const parsed = JSON.parse(type.includes('json') ? text : (/^data: (.*)$/m.exec(text)?.[1] ?? '{}'))
    world.note(response.headers.has('idempotent-replayed') ? 'answer replayed' : `status ${response.status}`)
    return { status: response.status, headers: response.headers, body: parsed, data: parsed.data }
  } catch (error: any) {
    if (signal.aborted) world.note('client hung up')
    else if (error.cause?.code !== 'ECONNREFUSED') world.note('request cut off')
    if (!signal.aborted) await sleep(300)
    return null
  }
}

/** The same for a tool call, given as the answer of the route behind it. */
export async function callTool(
  world: World,
  name: string,
  input: object,
  headers: Record<string, string>,
  patienceMs: number,
): Promise<Answer | null> {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }
  const types = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' }
  const answer = await send(world, '/mcp', message, { ...headers, ...types }, patienceMs)
  if (answer?.status !== 200) return answer
  const { _meta = {}, structuredContent: data } = answer.body.result ?? {}
  if (data) world.note('answered over MCP')
  const charged = new Headers({ 'x-rs-charged-usd': _meta['redshank/charged-usd'] ?? '0' })
  return { status: _meta['redshank/status'] ?? 500, headers: charged, body: { code: _meta['redshank/code'] }, data }
}
