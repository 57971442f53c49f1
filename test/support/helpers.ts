import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Answer, Stack } from './stack.ts'

export function atOnce<T>(count: number, run: (index: number) => Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => run(index)))
}

export function countStatuses(answers: Pick<Answer, 'status'>[]): Record<number, number> {
  const counts: Record<number, number> = {}
  for (const { status } of answers) counts[status] = (counts[status] ?? 0) + 1
  return counts
}

/** Polls for long enough that a loaded machine does not matter. */
export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: 45_000, interval: 100 })
}

/** Which of the texts are in the stack's logs or in any file of its state. */
export async function findTraces(stack: Stack, texts: string[]): Promise<string[]> {
  const entries = await readdir(stack.stateDir, { recursive: true, withFileTypes: true })
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
  const stored = [Buffer.from(stack.logs.join('\n')), ...(await Promise.all(files.map((file) => readFile(file))))]
  return texts.filter((text) =>
    stored.some((bytes) => bytes.includes(text) || bytes.includes(encodeURIComponent(text))),
  )
}
