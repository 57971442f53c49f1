import { countOf } from '../../shared/platform/count-of.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { print } from '../output.ts'
import { UsageError } from '../usage-error.ts'

interface Flags extends ServiceFlags {
  email?: string[]
  source?: string[]
  indicator?: string[]
}

export async function erase(flags: Flags): Promise<void> {
  const { email = [], source = [], indicator = [] } = flags
  if ([...email, ...source, ...indicator].length !== 1)
    throw new UsageError('Give exactly one of --email ADDRESS, --source NAME and --indicator VALUE.')
  const request = { email: email[0], source: source[0], indicator: indicator[0] }
  const data = await connectAsOperator(flags)<{ erased: number }>('corpus/erase', request)
  print(flags.json, data, [`Erased ${countOf(data.erased, 'record')}.`])
}
