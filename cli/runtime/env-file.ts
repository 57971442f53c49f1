import { readFileSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { detectEncoding } from '../encoding.ts'
import { describeFault } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'

/** `NAME=value`, where a value in quotes may span lines; or else a line that is neither blank nor a comment. */
const ENTRY =
  /^[ \t]*(?:((?:export )?[\w.-]+[ \t]*=[ \t]*(?:(?:"[^"]*"|'[^']*'|`[^`]*`)[ \t]*(?:#.*)?|[^"'`\s].*)?)$|[^#\s])/gm

/** The variables of a file, or none where it does not exist. `parseEnv` alone passes over a bad line in silence. */
export function readEnvFile(path: string): Record<string, string | undefined> {
  const text = readWhole(path).replace(/\r\n?/g, '\n')
  const variables = {}
  for (const { 1: entry, index } of text.matchAll(ENTRY)) {
    // The line is not quoted, since it may hold a secret.
    if (entry === undefined) {
      const line = text.slice(0, index).split('\n').length
      throw new UsageError(`${path}: line ${line} is no setting. Write NAME=value with any quote closed, or # first.`)
    }
    Object.assign(variables, parseEnv(entry))
  }
  return variables
}

function readWhole(path: string): string {
  try {
    const bytes = readFileSync(path)
    return new TextDecoder(detectEncoding(bytes).encoding ?? undefined, { fatal: true }).decode(bytes)
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') return ''
    const isUndecodable = code.startsWith('ERR_ENCODING')
    throw new UsageError(`${path} ${isUndecodable ? 'cannot be decoded: save it as UTF-8' : describeFault(code)}.`)
  }
}
