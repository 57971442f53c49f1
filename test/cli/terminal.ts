import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll } from 'vitest'

export const COMMAND = join(import.meta.dirname, '../../bin/redshank.js')

interface Ending {
  code: number | null
  stdout: string
  stderr: string
}

/** An empty folder for the enclosing file, in which `redshank` runs with these variables and no other settings. */
export function useTerminal(getVariables: () => Record<string, string | undefined> = () => ({})) {
  const cwd = mkdtempSync(join(tmpdir(), 'redshank-terminal-'))
  afterAll(() => rmSync(cwd, { recursive: true }))

  const runWith = ({ input = '', variables = {} }, ...args: string[]) =>
    new Promise<Ending>((resolve) => {
      const options = {
        cwd,
        maxBuffer: 2 ** 26,
        env: { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE, ...getVariables(), ...variables },
      }
      const child = execFile(process.execPath, [COMMAND, ...args], options, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      )
      child.stdin?.end(input)
    })
  const redshank = (...args: string[]) => runWith({}, ...args)

  return {
    cwd,
    redshank,
    runWith,
    /** What the command prints with `--json`. */
    json: async (...args: string[]) => JSON.parse((await redshank(...args, '--json')).stdout),
    /** Writes a file, and returns its whole path. */
    write(name: string, content: string | Uint8Array) {
      const path = join(cwd, name)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, content)
      return path
    },
  }
}

export const parseLines = (text: string): any[] =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
