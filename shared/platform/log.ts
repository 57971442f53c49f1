import { AsyncLocalStorage } from 'node:async_hooks'
import { getErrorKind } from './error-kind.ts'

export type LogFields = Record<string, string | number | boolean | null | undefined>

const requestIds = new AsyncLocalStorage<string>()

/** Every line that `work` logs, however deep or late, carries the request's id. */
export function withRequestId<Result>(requestId: string, work: () => Result): Result {
  return requestIds.run(requestId, work)
}

/** Writes one structured line. Fields never hold a key, a checked identifier or a URL that may carry either. */
export function log(event: string, fields: LogFields = {}): void {
  console.log(JSON.stringify({ event, request_id: requestIds.getStore(), ...fields }))
}

/** Logs where an exception came from. Its message may quote a caller's input, so only its kind and codes are kept. */
export function logError(event: string, error: unknown, fields: LogFields = {}): void {
  const { name, message, stack = '' } = error instanceof Error ? error : new Error()
  const codes = message.match(/\b(?:D1|SQLITE|KV|DATA_KEY)_[A-Z_]+\b|no such (?:table|column): \w+/g)?.join(' ')
  const frames = stack
    .slice(stack.indexOf(message) + message.length)
    .trim()
    .split(/\n\s*/, 5)
  const details = { error: name, error_kind: getErrorKind(error), codes, frames }
  console.error(JSON.stringify({ event, request_id: requestIds.getStore(), ...fields, ...details }))
}
