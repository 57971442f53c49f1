import { Group } from './command.ts'
import { operatorCommand } from './options.ts'

const load = () => import('../commands/payments.ts')

export const payments: Group = new Group('payments')
  .description('List the x402 payments of unknown outcome, or record what became of one')
  .addAction(
    operatorCommand('list', 'List them. This is the default').runs(async () => (await load()).list),
    { isDefault: true },
  )
  .addAction(
    operatorCommand('resolve', 'Record what became of one')
      .argument('<request_id>')
      .argument('<outcome>', 'settled or failed')
      .option('--transaction <hash>', 'The transaction in which you found a settled payment')
      .runs(async () => (await load()).resolve),
  )
