import type { Deployment } from '../../shared/http/deployment.ts'
import type { LogStatus } from '../../shared/watches/stream/ct/status.ts'
import { connectAsOperator, findService, type ServiceFlags } from '../connect.ts'
import { describeChecks } from '../describe-checks.ts'
import { describeFeeds, type FeedStatus } from '../describe-feeds.ts'
import { describeLogs } from '../describe-logs.ts'
import { formatTable, print } from '../output.ts'

interface Status extends Deployment {
  feeds: FeedStatus[]
  ct_logs?: LogStatus[]
  loaded: string[]
  corpus?: Record<string, number>
  undelivered_events: number
  unknown_payments: { count: number }
}

export async function status(flags: ServiceFlags): Promise<void> {
  const data = await connectAsOperator(flags)<Status>('status')
  const counts = Object.entries(data.corpus ?? {}).map(([part, count]) => [part, count.toLocaleString('en')])
  print(flags.json, data, [
    `Redshank at ${findService(flags)}`,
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
    ...data.providers.flatMap(({ warning }) => (warning ? [`Warning: ${warning}`] : [])),
    '',
    ...describeFeeds(data.feeds),
    '',
    ...describeLogs(data.ct_logs ?? []),
    ...formatTable([['CORPUS', 'RECORDS'], ...counts]),
    '',
    `Loaded: ${data.loaded.join(', ') || 'nothing'}`,
    `Undelivered metering events: ${data.undelivered_events}`,
    `Payments of unknown outcome: ${data.unknown_payments.count}`,
  ])
}
