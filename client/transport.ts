import { readRetryAfter } from '../shared/platform/retry-after.ts'
import { RedshankError } from './error.ts'

export interface TransportOptions {
  /** The service's address, such as `http://127.0.0.1:8787`. */
  baseUrl: string
  /** Further attempts after the first. 3 by default. */
  retries?: number
  /** The longest pause before a retry, 30 seconds by default. A longer `Retry-After` ends the call at once. */
  maxRetryDelayMs?: number
  /** For each attempt. 120 seconds by default, which outlasts the slowest check. */
  timeoutMs?: number
  fetch?: typeof fetch
}

export interface Call {
  path: string
  body?: object
  headers?: Record<string, string>
  /** Whether sending it twice does no more than sending it once. Only such a call is retried. */
  isRepeatable: boolean
  signal?: AbortSignal
}

interface Envelope<Data> {
  ok?: boolean
  data?: Data
  error?: unknown
  code?: string
  retryable?: boolean
  topup_url?: string
}

const FIRST_PAUSE_MS = 250

/** Posts JSON and returns the envelope's `data`. */
export async function send<Data>(options: TransportOptions, call: Call): Promise<Data> {
  const { retries = 3, maxRetryDelayMs = 30_000 } = options
  const body = JSON.stringify(call.body ?? {})
  for (let attempt = 0; ; attempt++) {
    call.signal?.throwIfAborted()
    try {
      return await sendOnce<Data>(options, call, body)
    } catch (error) {
      call.signal?.throwIfAborted()
      if (!(error instanceof RedshankError && error.retryable && call.isRepeatable) || attempt >= retries) throw error
      const asked = (error.retryAfter ?? 0) * 1000
      if (asked > maxRetryDelayMs) throw error
      const backoff = FIRST_PAUSE_MS * 2 ** attempt * (1 + Math.random())
      await pause(Math.max(asked, Math.min(backoff, maxRetryDelayMs)), call.signal)
    }
  }
}

export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const stop = () => {
      clearTimeout(timer)
      reject(signal?.reason)
    }
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', stop)
      resolve()
    }, ms)
    signal?.addEventListener('abort', stop, { once: true })
  })
}

async function sendOnce<Data>(options: TransportOptions, call: Call, body: string): Promise<Data> {
  const { baseUrl, timeoutMs = 120_000, fetch: request = fetch } = options
  const timeout = AbortSignal.timeout(timeoutMs)
  let response: Response
  let text: string
  try {
    response = await request(baseUrl.replace(/\/+$/, '') + call.path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...call.headers },
      body,
      // A redirect would carry the key's header to another host.
      redirect: 'manual',
      signal: call.signal ? AbortSignal.any([call.signal, timeout]) : timeout,
    })
    text = await response.text()
  } catch (cause) {
    const fault = timeout.aborted ? `${baseUrl} did not answer in time.` : `Nothing answers at ${baseUrl}.`
    throw new RedshankError(`${fault} Is the service running?`, { cause })
  }
  return openEnvelope<Data>(response, text, baseUrl)
}

function openEnvelope<Data>({ status, ok, headers }: Response, text: string, baseUrl: string): Data {
  const details = { status, requestId: headers.get('x-request-id') ?? undefined, retryAfter: readRetryAfter(headers) }
  let reply: Envelope<Data> | null = null
  try {
    reply = JSON.parse(text)
  } catch {
    // It is reported below, with every other reply that is no envelope.
  }
  if (ok && reply?.ok === true && reply.data) return reply.data
  if (reply?.ok === false && typeof reply.error === 'string') {
    const { code, retryable, topup_url: topupUrl } = reply
    throw new RedshankError(reply.error, { ...details, code, retryable, topupUrl })
  }
  const cause = new TypeError('The reply is not an envelope.')
  throw new RedshankError(`${baseUrl} answered ${status}, and not as Redshank does.`, { ...details, cause })
}
