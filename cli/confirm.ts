import { createInterface } from 'node:readline/promises'
import { UsageError } from './usage-error.ts'

/** Asks before money is spent or something is erased. A script has to say `--yes`. */
export async function confirm(question: string, isConfirmed: boolean | undefined): Promise<boolean> {
  if (isConfirmed) return true
  if (!process.stdin.isTTY)
    throw new UsageError('Nothing was done, as there is no terminal to ask at. Give --yes to go ahead.')
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  // Ctrl-C and Ctrl-D reject the question.
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '')
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}
