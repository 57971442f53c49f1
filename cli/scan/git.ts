import { Buffer } from 'node:buffer'
import { spawn } from 'node:child_process'
import { toPrintable } from '../output.ts'
import { UsageError } from '../usage-error.ts'

interface GitOptions {
  cwd?: string
  input?: string
}

const LINE_FEED = 10

/** What git prints, as it prints it. If git fails, its message is thrown at the end. */
export async function* streamGit(args: string[], { cwd, input }: GitOptions = {}): AsyncGenerator<Buffer> {
  // Into a pipe, git would otherwise flush after each commit.
  const child = spawn('git', args, { cwd, env: { ...process.env, GIT_FLUSH: '0' } })
  // If git ends before it has read its input, its exit code says why.
  child.stdin.on('error', () => {}).end(input)
  let complaint = ''
  child.stderr.on('data', (text) => {
    complaint = (complaint + text).slice(0, 4096)
  })
  const ending = new Promise<number | null | Error>((resolve) => child.on('error', resolve).on('close', resolve))
  try {
    yield* child.stdout
    const code = await ending
    if (code instanceof Error) throw new UsageError(`git could not be run (${code.message}). Is it installed?`)
    const reason = /^(?:fatal|error): (.*)/m.exec(complaint)?.[1] ?? (complaint.trim() || `it ended with ${code}`)
    if (code !== 0) throw new UsageError(`git failed: ${toPrintable(reason)}`)
  } finally {
    child.kill()
  }
}

export async function askGit(args: string[], options?: GitOptions): Promise<string> {
  return Buffer.concat(await Array.fromAsync(streamGit(args, options))).toString()
}

/** Each item with the bytes of its blob, all from one process. What is left unread of a blob is dropped. */
export async function* streamBlobs<Item>(
  items: Item[],
  getId: (item: Item) => string,
): AsyncGenerator<[Item, AsyncIterable<Buffer>]> {
  const input = items.map((item) => `${getId(item)}\n`).join('')
  const output = streamGit(['cat-file', '--buffer', '--batch=%(objectsize)'], { input })
  let held = Buffer.alloc(0)
  let left = 0
  async function readOn(): Promise<void> {
    const { done, value } = await output.next()
    if (done) throw new UsageError('git failed: its output is cut off')
    held = Buffer.concat([held, value])
  }
  async function* readRest(): AsyncGenerator<Buffer> {
    while (left > 0) {
      if (held.length === 0) await readOn()
      const piece = held.subarray(0, left)
      held = held.subarray(piece.length)
      left -= piece.length
      yield piece
    }
  }
  try {
    for (const item of items) {
      // A line with the size follows the line feed that ends the blob before.
      while (!held.includes(LINE_FEED, 1)) await readOn()
      const size = held.toString('latin1', 0, held.indexOf(LINE_FEED, 1) + 1)
      held = held.subarray(size.length)
      left = Number(size)
      if (Number.isNaN(left)) throw new UsageError(`git failed: ${toPrintable(size.trim())}`)
      yield [item, readRest()]
      for await (const _ of readRest());
    }
  } finally {
    await output.return(undefined)
  }
}
