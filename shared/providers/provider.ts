import type * as z from 'zod'
import type { Egress, OutboundRequest, Reply } from '../egress/egress.ts'
import type { Settings } from '../platform/settings.ts'
import type { VerdictCache } from '../verdicts/cache.ts'
import { type Reading, type Unanswered, unanswered } from '../verdicts/reading.ts'
import type { Source } from '../verdicts/sources.ts'

/** What a provider's client needs. */
export interface ProviderContext {
  egress: Egress
  settings: Settings
  cache: VerdictCache
}

export interface JsonOptions<T> {
  /** The statuses whose body is an answer; 200 by default. */
  statuses?: number[]
  /** What a 404 means, where the provider uses it for an answer. */
  notFound?: T
}

/** Sends a request and checks the reply against a schema. */
export async function requestJson<T>(
  { egress }: Pick<ProviderContext, 'egress'>,
  request: OutboundRequest,
  schema: z.ZodType<T>,
  options: JsonOptions<NoInfer<T>> = {},
): Promise<Reading<T>> {
  const headers = { accept: 'application/json', ...request.headers }
  return parseJsonReply(await egress.request({ ...request, headers }), schema, options)
}

export function parseJsonReply<T>(
  reading: Reading<Reply>,
  schema: z.ZodType<T>,
  { statuses = [200], notFound }: JsonOptions<NoInfer<T>> = {},
): Reading<T> {
  if (!reading.ok) return reading
  const { status, body } = reading.value
  if (status === 404 && notFound !== undefined) return { ...reading, value: notFound }
  if (!statuses.includes(status)) return unexpectedStatus(reading.source, status)
  const parsed = schema.safeParse(decodeJson(body))
  return parsed.success ? { ...reading, value: parsed.data } : unreadable(reading.source)
}

export function unexpectedStatus(source: Source, status: number): Unanswered {
  return status === 401
    ? unanswered(source, 'failed', "refused this deployment's credentials", { permanent: true })
    : unanswered(source, 'failed', `answered with status ${status}`)
}

export function unreadable(source: Source): Unanswered {
  return unanswered(source, 'failed', 'sent a reply that could not be read')
}

/** Undefined for anything but JSON, which no schema of a reply accepts. */
export function decodeJson(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body))
  } catch {
    return undefined
  }
}
