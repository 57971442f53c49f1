import { RedshankError } from '../client/error.ts'
import { UsageError } from './usage-error.ts'

/** A command takes its arguments and returns its exit code. */
export type Command = (args: string[]) => Promise<number>

/** The first three report a verdict. The rest are those of sysexits.h, which stay clear of them. */
export const EXIT = { clean: 0, flagged: 1, unknown: 2, usage: 64, badData: 65, unavailable: 69, crash: 70 } as const

const BROKEN_PIPE = 141

export async function runCommand(command: Command, args: string[]): Promise<void> {
  // Node's own code for a crash is 1, which here means flagged.
  process
    .removeAllListeners('uncaughtException')
    .on('uncaughtException', (error: NodeJS.ErrnoException) =>
      process.exit(error.code === 'EPIPE' ? BROKEN_PIPE : report(error)),
    )
  process.exitCode = await command(args).catch(report)
}

/** Whether the service refused what was sent, as opposed to failing. */
function isRefusal(error: RedshankError): boolean {
  return error.cause === undefined && [400, 401, 403, 404, 413].includes(error.status ?? 0)
}

function report(error: unknown): number {
  const isBadFlag = error instanceof Error && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS')
  if (!(error instanceof UsageError || error instanceof RedshankError || isBadFlag)) {
    console.error('redshank: an unexpected error:', error)
    return EXIT.crash
  }
  console.error(`redshank: ${error.message}${isBadFlag ? ' (see --help)' : ''}`)
  return error instanceof RedshankError && !isRefusal(error) ? EXIT.unavailable : EXIT.usage
}
