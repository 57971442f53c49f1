import { parseArgs } from 'node:util'
import type { UnknownPayments } from '../../shared/billing/x402/unknown-payments.ts'
import { allowOptions, parseChoice, takeWords } from '../arguments.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { formatTable, print } from '../output.ts'
import type { Command } from '../run.ts'

export const payments: Command = async (args) => {
  const options = { ...serviceOptions, transaction: { type: 'string' } } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const [action = 'list', ...words] = positionals

  if (parseChoice('The action', action, ['list', 'resolve']) === 'resolve') {
    const [request_id, outcome] = takeWords('payments resolve', words, 'REQUEST_ID', 'settled|failed')
    const { transaction } = values
    const data = await connectAsOperator(values)('payments/resolve', { request_id, outcome, transaction })
    print(values.json, data, [`Recorded ${request_id} as ${outcome}.`])
    return 0
  }

  takeWords('payments list', words)
  allowOptions('payments list', values)
  const { unknown_payments: data } = await connectAsOperator(values)<{ unknown_payments: UnknownPayments }>('status')
  const details = data.oldest.flatMap((payment) => [
    '',
    ...formatTable(Object.entries(payment).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))),
  ])
  print(values.json, data, [`Payments of unknown outcome: ${data.count}`, ...details])
  return 0
}
