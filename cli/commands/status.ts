import { parseArgs } from 'node:util'
import type { Deployment } from '../../shared/http/deployment.ts'
import { connectAsOperator, findService, serviceOptions } from '../connect.ts'
import { describeChecks } from '../describe-checks.ts'
import { describeFeeds, type FeedStatus } from '../describe-feeds.ts'
import { formatTable, print } from '../output.ts'
import type { Command } from '../run.ts'

interface Status extends Deployment {
  feeds: FeedStatus[]
  loaded: string[]
  corpus?: Record<string, number>
  undelivered_events: number
  unknown_payments: { count: number }
}

export const status: Command = async (args) => {
  const { values } = parseArgs({ args, options: serviceOptions })
  const data = await connectAsOperator(values)<Status>('status')
  const counts = Object.entries(data.corpus ?? {}).map(([part, count]) => [part, count.toLocaleString('en')])
  print(values.json, data, [
    `Redshank at ${findService(values)}`,
    '',
    ...describeChecks(data.checks),
    '',
    ...formatTable([
      ['PROVIDER', 'STATE'],
      ...data.providers.map(({ title, available, needs }) => [
        title,
        available ? 'ready' : `needs ${needs.join('; ')}`,
      ]),
    ]),
    '',
    ...describeFeeds(data.feeds),
    '',
    ...formatTable([['CORPUS', 'RECORDS'], ...counts]),
    '',
    `Loaded: ${data.loaded.join(', ') || 'nothing'}`,
    `Undelivered metering events: ${data.undelivered_events}`,
    `Payments of unknown outcome: ${data.unknown_payments.count}`,
  ])
  return 0
}
