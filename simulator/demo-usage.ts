import { Option } from 'commander'
import { Command } from '../cli/usage/command.ts'
import { portOption } from '../cli/usage/options.ts'

export const demo: Command = new Command('demo')
  .description('Run it with simulated providers and a made-up corpus')
  .addOption(portOption())
  .option('--state <dir>', 'Keep its state here, not in a temporary folder')
  .option('--pay', 'Also show a call paid over x402 on a local chain. It needs a clone, not the package')
  // The demo never downloads a feed, and takes the option because `start` does.
  .addOption(new Option('--no-sync').hideHelp())
  .runs(async () => (await import('./demo.ts')).demo)
