import { CommanderError } from 'commander'
import { RedshankError } from '../client/error.ts'
import { UsageError } from './usage-error.ts'

/** The first three report a verdict. The rest are those of sysexits.h, which stay clear of them. */
export const EXIT = { clean: 0, flagged: 1, unknown: 2, usage: 64, badData: 65, unavailable: 69, crash: 70 } as const

const BROKEN_PIPE = 141

export async function runCommand(command: () => Promise<void>): Promise<void> {
  // Node's own code for a crash is 1, which here means flagged.
  process
    .removeAllListeners('uncaughtException')
    .on('uncaughtException', (error: NodeJS.ErrnoException) =>
      process.exit(error.code === 'EPIPE' ? BROKEN_PIPE : report(error)),
    )
  await command().catch((error) => {
    process.exitCode = report(error)
  })
}

/** Whether the service refused what was sent, as opposed to failing. */
function isRefusal(error: RedshankError): boolean {
  return error.cause === undefined && [400, 401, 403, 404, 413].includes(error.status ?? 0)
}

function report(error: unknown): number {
  // Commander has printed its message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage
  if (!(error instanceof UsageError || error instanceof RedshankError)) {
    console.error('redshank: an unexpected error:', error)
    return EXIT.crash
  }
  console.error(`redshank: ${error.message}`)
  return error instanceof RedshankError && !isRefusal(error) ? EXIT.unavailable : EXIT.usage
}
