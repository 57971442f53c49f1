import type { UnknownPayments } from '../../shared/billing/x402/unknown-payments.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { formatTable, print } from '../output.ts'

export async function resolve(
  request_id: string,
  outcome: string,
  flags: ServiceFlags & { transaction?: string },
): Promise<void> {
  const { transaction } = flags
  const data = await connectAsOperator(flags)('payments/resolve', { request_id, outcome, transaction })
  print(flags.json, data, [`Recorded ${request_id} as ${outcome}.`])
}

export async function list(flags: ServiceFlags): Promise<void> {
  const { unknown_payments: data } = await connectAsOperator(flags)<{ unknown_payments: UnknownPayments }>('status')
  const details = data.oldest.flatMap((payment) => [
    '',
    ...formatTable(Object.entries(payment).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))),
  ])
  print(flags.json, data, [`Payments of unknown outcome: ${data.count}`, ...details])
}
