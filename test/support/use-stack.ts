import { readFile } from 'node:fs/promises'
import { afterAll, beforeAll, beforeEach, inject } from 'vitest'
import type { Build } from '../../cli/runtime/build.ts'
import { type Stack, type StackOptions, startStack } from './stack.ts'

export async function loadBuild(): Promise<Build> {
  return JSON.parse(await readFile(inject('buildFile'), 'utf8'))
}

/** One stack for the enclosing file or `describe`. The simulator's faults and log are reset before each test. */
export function useStack(options: StackOptions | (() => StackOptions | Promise<StackOptions>) = {}): Stack {
  const stack = {} as Stack
  beforeAll(async () => {
    const given = typeof options === 'function' ? await options() : options
    Object.assign(stack, await startStack(await loadBuild(), { migratedState: inject('migratedState'), ...given }))
  })
  beforeEach(() => stack.simulator.reset())
  afterAll(() => stack.stop?.())
  return stack
}
