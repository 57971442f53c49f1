import type { Command } from './command.ts'
import { operatorCommand } from './options.ts'

export const status: Command = operatorCommand('status', 'Show which checks, providers and feeds work').runs(
  async () => (await import('../commands/status.ts')).status,
)
