/** Thrown by a parser. The message completes "FIELD …" and never repeats the value, which may be a secret. */
export class InvalidValue extends Error {}

/** The parser's result, or null where it refuses the text. */
export function attempt<T>(parse: (text: string) => T, text: string): T | null {
  try {
    return parse(text)
  } catch (error) {
    if (error instanceof InvalidValue) return null
    throw error
  }
}
