export interface Token {
  kind: 'word' | 'number' | 'string' | 'pattern' | 'mark'
  /** Of a string: what is between its quotes, with escapes as written. */
  text: string
}

const SPACE = /\s+/y
const LINE_COMMENT = /(?:\/\/|<!--).*/y
const NUMBER = /-?\.?\d[\w.]*/y
const WORD = /[\w$\u00aa-\u1fff\u3040-\ud7ff]+/y
const BEFORE_PATTERN = /^(?:[^\w$)\]}]|return|typeof|case)$/

/**
 * Splits JavaScript into tokens in one pass, without comments, white space and semicolons. It takes any text.
 * A template's literal parts are strings, and its `${…}` parts code.
 */
export function* readTokens(code: string): Generator<Token> {
  /** The brace depth at which each open `${` began. */
  const templates: number[] = []
  let depth = 0
  let at = 0
  let previous: Token | undefined

  const take = (pattern: RegExp) => {
    pattern.lastIndex = at
    const text = pattern.exec(code)?.[0] ?? ''
    at += text.length
    return text
  }

  const takeQuoted = (quote: string): Token => {
    const start = at + 1
    const end = findEnd(code, start, quote)
    const opensCode = quote === '`' && code[end] === '$'
    if (opensCode) templates.push(depth)
    at = end + (opensCode ? 2 : 1)
    return { kind: quote === '/' ? 'pattern' : 'string', text: code.slice(start, end) }
  }

  const takeToken = (char: string): Token => {
    if (char === '}' && templates.at(-1) === depth) {
      templates.pop()
      return takeQuoted('`')
    }
    if ('"\'`'.includes(char) || (char === '/' && startsPattern(previous))) return takeQuoted(char)
    const number = take(NUMBER)
    if (number) return { kind: 'number', text: number }
    const word = take(WORD)
    if (word) return { kind: 'word', text: word }
    if (char === '{') depth++
    if (char === '}') depth--
    at++
    return { kind: 'mark', text: char }
  }

  while (at < code.length) {
    if (take(SPACE) || take(LINE_COMMENT)) continue
    if (code.startsWith('/*', at)) {
      const end = code.indexOf('*/', at + 2)
      at = end < 0 ? code.length : end + 2
      continue
    }
    previous = takeToken(code.charAt(at))
    if (previous.kind !== 'mark' || previous.text !== ';') yield previous
  }
}

/** A slash after a value divides. Anywhere else it opens a regular expression. */
function startsPattern(previous: Token | undefined): boolean {
  return !previous || (previous.kind !== 'string' && previous.kind !== 'pattern' && BEFORE_PATTERN.test(previous.text))
}

/** Where a string, pattern or part of a template ends. Only a template runs on past its line. */
function findEnd(code: string, start: number, quote: string): number {
  let inClass = false
  for (let at = start; at < code.length; at++) {
    const char = code[at]
    if (char === '\\') at++
    else if (char === quote && !inClass) return at
    else if (quote === '`' ? char === '$' && code[at + 1] === '{' : char === '\n') return at
    else if (quote === '/' && (char === '[' || char === ']')) inClass = char === '['
  }
  return code.length
}
