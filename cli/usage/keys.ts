import { Group } from './command.ts'
import { operatorCommand } from './options.ts'

const load = () => import('../commands/keys.ts')

export const keys: Group = new Group('keys')
  .description('Create, list and revoke API keys')
  .addAction(
    operatorCommand('create', 'Add a key to an account, and print it once')
      .argument('<customer_id>')
      .option('--label <text>', 'What the key is for')
      .runs(async () => (await load()).create),
  )
  .addAction(
    operatorCommand('list', "List an account's keys")
      .argument('<customer_id>')
      .runs(async () => (await load()).list),
  )
  .addAction(
    operatorCommand('revoke', 'Revoke a key')
      .argument('<key>', 'The key, or its id')
      .runs(async () => (await load()).revoke),
  )
