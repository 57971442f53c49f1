import { UsageError } from '../usage-error.ts'
import { Command } from './command.ts'
import { collect, encodingOption } from './options.ts'

export const scan: Command = new Command('scan')
  .description('Find secrets in files and folders, on this machine alone')
  .argument('<paths...>', 'Files or folders; - is standard input')
  .option('--ignore <fingerprint>', 'Leave out the finding with this fingerprint. Repeatable', collectFingerprint)
  .addOption(encodingOption())
  .option('--json', 'Print JSON')
  .addHelpText(
    'after',
    `
It needs no service and no key, and never prints a secret. Binary files, links, .git and node_modules are skipped.
Exit codes: 0 clean, 1 flagged, 2 something could not be read, 64 usage.`,
  )
  .runs(async () => (await import('../commands/scan.ts')).scan)

function collectFingerprint(text: string, earlier?: string[]): string[] {
  if (/^sha256:[0-9a-f]{16}$/i.test(text)) return collect(text.toLowerCase(), earlier)
  // Commander's own error would print the value, which may be the secret itself.
  throw new UsageError('--ignore takes the fingerprint of a finding: sha256: and 16 hex digits.')
}
