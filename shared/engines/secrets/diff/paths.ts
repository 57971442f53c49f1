import { Buffer } from 'node:buffer'

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }
const LONGEST_PATH = 4096
/** `b/`, or what `diff.mnemonicPrefix` puts in its place. */
const PREFIX = /^[bciow2]\//

/** Git quotes an unusual path, with its bytes in octal; other tools put a tab and a time after it. */
export function readPath(text: string): string {
  const path = text.split(/[\t\r\n]/, 1)[0] ?? ''
  const bytes = path.startsWith('"')
    ? Buffer.from(
        Buffer.from(path.slice(1, -1))
          .toString('latin1')
          .replace(/\\([0-7]{3}|.)/g, toCharacter),
        'latin1',
      )
    : Buffer.from(path)
  return bytes.length > LONGEST_PATH ? `…${bytes.subarray(-LONGEST_PATH)}` : bytes.toString()
}

/** The path in what follows `diff --git`. Spaces are not quoted there, but both sides are alike unless a row names another. */
export function readGitPaths(pair: string): string {
  const both = pair.replace(/\r?\n$/, '')
  const middle = both.length >> 1
  if (both[middle] !== ' ')
    return readPath(both.slice(both.lastIndexOf(both.endsWith('"') ? ' "' : ' b/') + 1)).replace(PREFIX, '')
  const path = readPath(both.slice(middle + 1))
  return path === readPath(both.slice(0, middle)) ? path : path.replace(PREFIX, '')
}

/** The path after `+++`. It may be spelt with a prefix, which `known`, from an earlier row, is without. */
export function readNewPath(text: string, known: string | null): string {
  const path = readPath(text)
  return known !== null && (path === known || path.replace(PREFIX, '') === known) ? known : path.replace(/^b\//, '')
}

function toCharacter(_: string, code: string): string {
  return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code)
}
