import { Group } from './command.ts'
import { operatorCommand } from './options.ts'

const load = () => import('../commands/feeds.ts')

export const feeds: Group = new Group('feeds')
  .description('List the public feeds, or sync them')
  .addAction(
    operatorCommand('list', "Show each feed's state. This is the default").runs(async () => (await load()).list),
    { isDefault: true },
  )
  .addAction(
    operatorCommand('sync', 'Download one feed, or all of them')
      .argument('[name]')
      .option('--wait', 'Return when the sync has ended; exit with 69 if a feed failed')
      .option('--force', 'Download an unchanged file, and accept a list that has lost over half of its records')
      .runs(async () => (await load()).sync),
  )
