import { Command } from './command.ts'
import { portOption } from './options.ts'

export const start: Command = new Command('start')
  .description('Run the service on this machine')
  .addOption(portOption())
  .option('--state <dir>', 'Where databases and generated secrets are kept. Default: .redshank')
  .option('--no-sync', 'Do not download feeds')
  .addHelpText('after', '\nSettings and provider keys come from the environment or .env.')
  .runs(async () => (await import('../commands/start.ts')).start)
