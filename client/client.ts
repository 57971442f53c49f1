import { pause, send, type TransportOptions } from './transport.ts'
import type {
  Account,
  ApiKey,
  CheckInput,
  CheckListing,
  CheckName,
  CheckOutput,
  KeyRestrictions,
  NewKey,
  ScanResult,
  UsagePage,
  WebhookRegistration,
  WebhookSettings,
} from './types.ts'
import { createWatchMethods, type WatchMethods } from './watches.ts'

export interface ClientOptions extends TransportOptions {
  /** Listing the checks and reading a scan need none. */
  apiKey?: string
}

export interface CheckOptions {
  /** Made up for each call by default. Give your own to be charged once across restarts of your program too. */
  idempotencyKey?: string
  /** Asks the providers again instead of taking a cached verdict. */
  refresh?: boolean
  /**
   * From 100. The service answers within this time and 150 ms, with the sources that were late as `timeout`. The call is
   * not retried, and is given up a second later if no reply has come.
   */
  deadlineMs?: number
  signal?: AbortSignal
}

export interface WaitOptions {
  /** 10 minutes by default. */
  timeoutMs?: number
  /** The longest pause between two polls, 5 seconds by default. */
  intervalMs?: number
  signal?: AbortSignal
}

export interface Client extends WatchMethods {
  /** Runs a check. However often it has to be sent, it is charged once. */
  check<Name extends CheckName>(name: Name, input: CheckInput<Name>, options?: CheckOptions): Promise<CheckOutput<Name>>
  listChecks(): Promise<CheckListing[]>
  getScan(analysisId: string, options?: { signal?: AbortSignal }): Promise<ScanResult>
  /** Polls until the scan has ended. When the time is up, it returns the result that is still pending. */
  waitForScan(analysisId: string, options?: WaitOptions): Promise<ScanResult>
  account: {
    info(): Promise<Account>
    usage(page?: { limit?: number; cursor?: string | null; key_id?: string }): Promise<UsagePage>
    listKeys(): Promise<ApiKey[]>
    createKey(label?: string, restrictions?: KeyRestrictions): Promise<NewKey>
    revokeKey(keyId: string): Promise<{ key_id: string; revoked: true }>
    configureWebhook(settings: WebhookSettings): Promise<WebhookRegistration>
  }
}

/** What a call with a deadline allows for its way there and back. */
const TRAVEL_MS = 1000

export function createClient(options: ClientOptions): Client {
  const { protocol } = new URL(options.baseUrl)
  if (protocol !== 'https:' && protocol !== 'http:') throw new TypeError('baseUrl must be an http or https URL.')
  const headers: Record<string, string> = options.apiKey ? { 'x-rs-api-key': options.apiKey.trim() } : {}
  const post = <Data>(path: string, body?: object, isRepeatable = true) =>
    send<Data>(options, { path, body, headers, isRepeatable })
  const getScan: Client['getScan'] = (analysisId, { signal } = {}) =>
    send(options, { path: `/v1/result/${encodeURIComponent(analysisId)}`, isRepeatable: true, signal })

  return {
    check: (name, input, { idempotencyKey, refresh, deadlineMs, signal } = {}) =>
      send(deadlineMs === undefined ? options : { ...options, retries: 0, timeoutMs: deadlineMs + TRAVEL_MS }, {
        path: `/v1/metered/${encodeURIComponent(name)}`,
        body: input as object,
        headers: {
          ...headers,
          'idempotency-key': idempotencyKey || createIdempotencyKey(),
          ...(refresh && { 'cache-control': 'no-cache' }),
          ...(deadlineMs !== undefined && { 'x-rs-deadline-ms': String(deadlineMs) }),
        },
        isRepeatable: true,
        signal,
      }),
    listChecks: async () => (await post<{ checks: CheckListing[] }>('/v1/checks')).checks,
    getScan,
    async waitForScan(analysisId, { timeoutMs = 600_000, intervalMs = 5000, signal } = {}) {
      const deadline = Date.now() + timeoutMs
      for (let wait = 250; ; wait *= 2) {
        const result = await getScan(analysisId, { signal })
        if (result.status !== 'pending' || Date.now() >= deadline) return result
        await pause(Math.min(wait, intervalMs, deadline - Date.now()), signal)
      }
    },
    ...createWatchMethods(post, (path, body, idempotencyKey) =>
      send(options, {
        path,
        body,
        headers: { ...headers, 'idempotency-key': idempotencyKey || createIdempotencyKey() },
        isRepeatable: true,
      }),
    ),
    account: {
      info: () => post('/v1/account/info'),
      usage: (page) => post('/v1/account/usage', page),
      listKeys: async () => (await post<{ keys: ApiKey[] }>('/v1/account/keys/list')).keys,
      createKey: (label, restrictions) => post('/v1/account/keys/create', { label, ...restrictions }, false),
      revokeKey: (keyId) => post('/v1/account/keys/revoke', { key_id: keyId }),
      configureWebhook: (settings) => post('/v1/webhook/configure', settings),
    },
  }
}

/** `crypto.randomUUID` is missing from pages that are served over plain http. */
export function createIdempotencyKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('-')
}
