/** Each matches a string first, so that what stands inside one is left alone. */
const COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*.*?\*\//g
const TRAILING_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*(?:[\]}]|$))/g
const NOT_A_NUMBER = /("(?:[^"\\\n]|\\.)*"?)|\bNaN\b/g

/** Undefined for what is not JSON, even allowing for editors' comments and trailing commas, and Python's NaN. */
export function parseJson(text: string): unknown {
  const value = attempt(text)
  if (value !== undefined) return value
  const plain = text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1')
  return attempt(plain.replace(NOT_A_NUMBER, (_, string) => string ?? 'null'))
}

function attempt(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    // The parser's own message would quote the text.
    return undefined
  }
}
