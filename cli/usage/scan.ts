import { Option } from 'commander'
import { UsageError } from '../usage-error.ts'
import { Command } from './command.ts'
import { choiceOption, collect, encodingOption } from './options.ts'

export const scan: Command = new Command('scan')
  .description('Find secrets in files, staged changes or git history, on this machine alone')
  .argument('[paths...]', 'Files or folders; - is standard input, which may be a diff')
  .addOption(new Option('--staged', 'Scan what the next commit would add').conflicts('history'))
  .option('--history [range]', 'Scan what each commit added, in a range such as main..HEAD. Default: all')
  .option('--exclude <pattern>', 'Leave out paths, written as in .gitignore. Repeatable', collect)
  .option('--gitignore', 'In folders, leave out what git ignores')
  .addOption(choiceOption('--min-confidence <level>', 'With high, leave out the generic rules', ['low', 'high']))
  .option('--baseline <file>', 'Leave out the findings of an earlier scan, as --json printed them')
  .option('--ignore <fingerprint>', 'Leave out the finding with this fingerprint. Repeatable', collectFingerprint)
  .addOption(encodingOption())
  .option('--json', 'Print JSON')
  .addOption(new Option('--sarif', 'Print SARIF 2.1.0').conflicts('json'))
  .hook('preAction', (command) => {
    const { staged, history } = command.opts()
    if (history === '') command.error('--history was given an empty range.')
    if (command.args.length === 0 && !staged && !history)
      command.error("missing required argument 'paths'. Name some, or give --staged or --history.")
  })
  .addHelpText(
    'after',
    `
It needs no service and no key, and never prints a secret. Binary files, links, .git and node_modules are skipped.
A comment with redshank:allow allows the secrets on its line, and redshank:allow-next-line those on the next.
Exit codes: 0 clean, 1 flagged, 2 something could not be read, 64 usage.`,
  )
  .runs(async () => (await import('../commands/scan.ts')).scan)

function collectFingerprint(text: string, earlier?: string[]): string[] {
  if (/^sha256:[0-9a-f]{16}$/i.test(text)) return collect(text.toLowerCase(), earlier)
  // Commander's own error would print the value, which may be the secret itself.
  throw new UsageError('--ignore takes the fingerprint of a finding: sha256: and 16 hex digits.')
}
