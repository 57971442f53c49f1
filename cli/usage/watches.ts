import { Group } from './command.ts'
import { collect, customerCommand, everyOption, parseNumber } from './options.ts'

const load = () => import('../commands/watches.ts')

function onOne(name: string, description: string, action: keyof Awaited<ReturnType<typeof load>>) {
  return customerCommand(name, description)
    .argument('<watch_id>')
    .runs(async () => (await load())[action])
}

export const watches: Group = new Group('watches')
  .description('List, change, pause and delete watches. `audit` starts one')
  .addAction(
    customerCommand('list', "List the account's watches").runs(async () => (await load()).list),
    { isDefault: true },
  )
  .addAction(onOne('show', 'Show its state, progress and cost', 'show'))
  .addAction(onOne('results', 'List the latest result of each subject and check', 'results'))
  .addAction(
    onOne('update', 'Change it', 'update')
      .addOption(everyOption('How often it runs'))
      .option('--max-usd <usd>', 'The most that it may spend in a UTC month', parseNumber)
      .option('--label <text>', 'Its name')
      .option('--add <subject>', 'Watch this too, and check it at once', collect)
      .option('--remove <subject>', 'Stop watching this, and erase its findings', collect),
  )
  .addAction(onOne('pause', 'Stop it until it is resumed', 'pause'))
  .addAction(onOne('resume', 'Let it go on', 'resume'))
  .addAction(onOne('run', 'Check every subject anew now', 'run').option('-y, --yes', 'Do not ask first'))
  .addAction(
    onOne('delete', 'Erase it with its subjects and findings', 'remove').option('-y, --yes', 'Do not ask first'),
  )
