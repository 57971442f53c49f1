import { InvalidArgumentError } from 'commander'
import { FORMATS, KINDS } from '../import/choices.ts'
import type { Command } from './command.ts'
import { choiceOption, encodingOption, operatorCommand } from './options.ts'

export const importFiles: Command = operatorCommand('import', 'Add your own records to the corpus')
  .argument('<files...>', 'CSV, JSON Lines, JSON, a plain list, STIX or MISP, also gzipped; - is standard input')
  .addOption(choiceOption('--kind <kind>', 'Default: what the columns show', KINDS))
  .option('--source <name>', "What findings name as their source, and `erase --source` takes. Default: the file's name")
  .addOption(choiceOption('--format <format>', 'Default: what the content shows', FORMATS))
  .addOption(encodingOption())
  .addOption(choiceOption('--date-order <order>', 'For dates such as 01/02/2026', ['dmy', 'mdy']))
  .option('--column <field=name>', 'Read a field from this column. Repeatable', collectPair)
  .option('--header <names>', 'The columns of a table that has no header row, such as email,password')
  .option('--set <field=value>', 'Give a field this value in the rows that have none. Repeatable', collectPair)
  .option('--family <name>', "The kit's family, for an HTML file")
  .option('--no-publish', 'Keep indicators out of TAXII and MISP')
  .option('--dry-run', 'Send nothing. With --json, print the records that would be sent')
  .option('--strict', 'Exit with 65 if any row is rejected')
  .addHelpText('after', 'Passwords and cookie values are dropped, and tokens and card numbers hashed, before sending.')
  .runs(async () => (await import('../commands/import.ts')).importFiles)

function collectPair(pair: string, earlier?: Record<string, string>): Record<string, string> {
  const [, field, value] = /^(\w+)=(.+)$/s.exec(pair) ?? []
  if (!field || !value) throw new InvalidArgumentError('It takes a field, = and a value, as in domain=site.')
  return { ...earlier, [field]: value }
}
