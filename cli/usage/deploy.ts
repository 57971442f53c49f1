import { Command } from './command.ts'
import { collect } from './options.ts'

export const deploy: Command = new Command('deploy')
  .description('Deploy the service to Cloudflare')
  .option('--dry-run', 'Print the plan and bundle every Worker, offline')
  .option('--unset <name>', 'Remove a deployed setting. One that is merely not given is kept. Repeatable', collect)
  .option('--retire-data-keys', 'Give up the earlier data keys that DATA_KEY_PREVIOUS no longer lists')
  .option('--adopt-data-key', 'Trust DATA_KEY where the database has no record of the deployed one')
  .addHelpText('after', '\nIt is safe to run again. See docs/deployment.md.')
  .runs(async () => (await import('../commands/deploy.ts')).deploy)
