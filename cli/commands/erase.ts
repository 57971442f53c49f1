import { parseArgs } from 'node:util'
import { countOf } from '../../shared/platform/count-of.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { print } from '../output.ts'
import type { Command } from '../run.ts'
import { UsageError } from '../usage-error.ts'

const subject = { type: 'string', multiple: true } as const

export const erase: Command = async (args) => {
  const options = { ...serviceOptions, email: subject, source: subject, indicator: subject }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const { email = [], source = [], indicator = [] } = values
  if (positionals.length > 0 || [...email, ...source, ...indicator].length !== 1)
    throw new UsageError('Give exactly one of --email ADDRESS, --source NAME and --indicator VALUE.')
  const request = { email: email[0], source: source[0], indicator: indicator[0] }
  const data = await connectAsOperator(values)<{ erased: number }>('corpus/erase', request)
  print(values.json, data, [`Erased ${countOf(data.erased, 'record')}.`])
  return 0
}
