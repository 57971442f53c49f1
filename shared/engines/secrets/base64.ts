import { Buffer } from 'node:buffer'

export interface Range {
  start: number
  end: number
}

/** Shorter than this, an encoded text holds no secret that its shape alone gives away. */
const SHORTEST_RUN = 27
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/-]/.test(String.fromCharCode(code))))
const RUN = /[\w+/-]*={0,2}/y
/** Encoders wrap at 60, 64 or 76 characters. */
const SHORTEST_LINE = 60
const WRAP = /(?<!=)(?:\r?\n|\\n)[ \t]{0,40}(?=(?:[\w+/=]{4}){1,19}(?:$|[\r\n"'\\]))/y
/** Six bytes whose top bits are clear. This rules out most long names without decoding them. */
const STARTS_AS_ASCII = /^(?:[A-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589][\w+/-]){2}/
const TEXT = /^[\t\n\r -~\xA0-\uFFFC]+$/

/** The long runs of base64 in either alphabet, each with the lines over which it is wrapped. */
export function findBase64(text: string): Range[] {
  const runs: Range[] = []
  for (let start = skipToRun(text, 0); start < text.length; ) {
    const end = findEnd(text, start)
    runs.push({ start, end })
    start = skipToRun(text, end)
  }
  return runs
}

/** Reads backwards from where the shortest run would end, so most characters are never looked at. */
function skipToRun(text: string, from: number): number {
  const { length } = text
  for (let start = from; start + SHORTEST_RUN <= length; ) {
    let at = start + SHORTEST_RUN - 1
    while (at >= start && isDigit(text.charCodeAt(at))) at--
    if (at < start) return start
    start = at + 1
  }
  return length
}

function isDigit(code: number): boolean {
  return code < 128 && DIGITS[code] === 1
}

function findEnd(text: string, start: number): number {
  for (let line = start; ; line = WRAP.lastIndex) {
    RUN.lastIndex = line
    RUN.test(text)
    const end = RUN.lastIndex
    WRAP.lastIndex = end
    if (end - line < SHORTEST_LINE || (end - line) % 4 !== 0 || !WRAP.test(text)) return end
  }
}

/** Null unless `encoded` is base64 of a text. One character stands for each byte. */
export function decodeBase64(encoded: string): string | null {
  if (!STARTS_AS_ASCII.test(encoded)) return null
  const bytes = Buffer.from(encoded.replaceAll('\\n', ''), 'base64')
  return TEXT.test(bytes.toString()) ? bytes.toString('latin1') : null
}

/** Tells where the digits of a run stand in the text, past its line breaks. They must be asked for in order. */
export function createLocator(text: string, { start, end }: Range): (digit: number) => number {
  let position = start
  let passed = 0
  return (digit) => {
    for (; position < end; position++) {
      if (text[position] === '\\') position++
      else if (!isDigit(text.charCodeAt(position))) continue
      else if (passed >= digit) break
      else passed++
    }
    return position
  }
}
