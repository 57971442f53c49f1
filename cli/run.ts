import { UsageError } from './usage-error.ts'

/** A command takes its arguments and returns its exit code. */
export type Command = (args: string[]) => Promise<number>

/** Sysexits' EX_USAGE, which stays clear of the codes that report a verdict. */
const USAGE = 64

export async function runCommand(command: Command, args: string[]): Promise<void> {
  try {
    process.exitCode = await command(args)
  } catch (error) {
    const isBadFlag = error instanceof Error && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS')
    if (!(error instanceof UsageError || isBadFlag)) throw error
    console.error(`redshank: ${error.message}`)
    process.exitCode = USAGE
  }
}
