/** Each matches a string first, so that what stands inside one is left alone. */
const COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*.*?(?:\*\/|$)/gm
const TRAILING_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*(?:[\]}]|$))/g
const NOT_A_NUMBER = /("(?:[^"\\\n]|\\.)*"?)|\bNaN\b/g

export const DEEPEST_NESTING = 64
/** Stands in for a value that would overflow the stack of what reads it. */
export const TOO_DEEP: symbol = Symbol()

/** Undefined for what is not JSON, even allowing for editors' comments and trailing commas, and Python's NaN. */
export function parseJson(text: string): unknown {
  const value = attempt(text)
  if (value !== undefined) return value
  const plain = text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1')
  return attempt(plain.replace(NOT_A_NUMBER, (_, string) => string ?? 'null'))
}

function attempt(json: string): unknown {
  try {
    const value = JSON.parse(json)
    return tame(value, DEEPEST_NESTING) ? value : TOO_DEEP
  } catch {
    // The parser's own message would quote the text.
    return undefined
  }
}

/** False if the value is too deep. It drops members named `toString`, with which `String(value)` would throw. */
function tame(value: unknown, levelsLeft: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  if (Object.hasOwn(value, 'toString')) Reflect.deleteProperty(value, 'toString')
  return levelsLeft > 0 && Object.values(value).every((member) => tame(member, levelsLeft - 1))
}
