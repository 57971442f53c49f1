const DEEPEST_NESTING = 64
/** Parsed, each `{}` or member costs many times its bytes, and an isolate has 128 MB. */
const MOST_CONTAINERS = 400_000
const MOST_MEMBERS = 500_000

const [QUOTE, BACKSLASH, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('"\\:[]{}', (sign) =>
  sign.charCodeAt(0),
)

/** Why some JSON is too costly to parse, as the end of a sentence; null if it is not. */
export function findExcess(bytes: Uint8Array): string | null {
  let depth = 0
  let containers = 0
  let members = 0
  let inString = false
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]
    if (byte === QUOTE) inString = !inString
    else if (inString) index += byte === BACKSLASH ? 1 : 0
    else if (byte === COLON && ++members > MOST_MEMBERS) return `holds more than ${MOST_MEMBERS} members`
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth > DEEPEST_NESTING) return `is nested deeper than ${DEEPEST_NESTING} levels`
      if (++containers > MOST_CONTAINERS) return `holds more than ${MOST_CONTAINERS} objects and lists`
    }
  }
  return null
}
