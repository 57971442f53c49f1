import { start } from './commands/start.ts'
import { runCommand } from './run.ts'

await runCommand(start, process.argv.slice(3))
