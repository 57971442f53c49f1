export type LogFields = Record<string, string | number | boolean | null | undefined>

/** Writes one structured line. Fields never hold a key, a checked identifier or a URL that may carry either. */
export function log(event: string, fields: LogFields = {}): void {
  console.log(JSON.stringify({ event, ...fields }))
}

/** Logs where an exception came from. Its message may quote a caller's input, so only platform codes are kept. */
export function logError(event: string, error: unknown, fields: LogFields = {}): void {
  const { name, message, stack = '' } = error instanceof Error ? error : new Error()
  const codes = message.match(/\b(?:D1|SQLITE|KV|DATA_KEY)_[A-Z_]+\b|no such (?:table|column): \w+/g)?.join(' ')
  const frames = stack
    .slice(stack.indexOf(message) + message.length)
    .trim()
    .split(/\n\s*/, 5)
  console.error(JSON.stringify({ event, ...fields, error: name, codes, frames }))
}
