import { readFileSync } from 'node:fs'
import { getHelp, isCommandName, OVERVIEW } from './help.ts'
import { type Command, runCommand } from './run.ts'
import { UsageError } from './usage-error.ts'

/** Each is loaded only when it runs, so that none pays for another's libraries. The demo has its own entry. */
const commands: Record<string, () => Promise<Command>> = {
  start: async () => (await import('./commands/start.ts')).start,
  check: async () => (await import('./commands/check.ts')).check,
  scan: async () => (await import('./commands/scan.ts')).scan,
  deploy: async () => (await import('./commands/deploy.ts')).deploy,
  status: async () => (await import('./commands/status.ts')).status,
  import: async () => (await import('./commands/import.ts')).importFiles,
  feeds: async () => (await import('./commands/feeds.ts')).feeds,
  accounts: async () => (await import('./commands/accounts.ts')).accounts,
  keys: async () => (await import('./commands/keys.ts')).keys,
  payments: async () => (await import('./commands/payments.ts')).payments,
  erase: async () => (await import('./commands/erase.ts')).erase,
}

function answer(text: string): number {
  console.log(text)
  return 0
}

await runCommand(async ([name = 'help', ...args]) => {
  if (['--version', '-v', 'version'].includes(name))
    return answer(JSON.parse(readFileSync(`${import.meta.dirname}/../package.json`, 'utf8')).version)
  if (['--help', '-h', 'help'].includes(name)) return answer(isCommandName(args[0]) ? getHelp(args[0]) : OVERVIEW)
  if (isCommandName(name) && (args.includes('--help') || args.includes('-h'))) return answer(getHelp(name))
  const load = isCommandName(name) && commands[name]
  if (!load)
    throw new UsageError(`There is no command "${name}". The command comes first, then its options.\n\n${OVERVIEW}`)
  return (await load())(args)
}, process.argv.slice(2))
