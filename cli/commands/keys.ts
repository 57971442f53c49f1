import { parseArgs } from 'node:util'
import type { ApiKey } from '../../client/types.ts'
import { allowOptions, parseChoice, takeWords } from '../arguments.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { formatTable, print } from '../output.ts'
import type { Command } from '../run.ts'

export const keys: Command = async (args) => {
  const options = { ...serviceOptions, label: { type: 'string' } } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const action = parseChoice('The action', positionals[0] ?? '', ['create', 'list', 'revoke'])
  const [subject] = takeWords(`keys ${action}`, positionals.slice(1), action === 'revoke' ? 'KEY_ID' : 'CUSTOMER_ID')
  if (action !== 'create') allowOptions(`keys ${action}`, values)
  const admin = connectAsOperator(values)

  if (action === 'create') {
    const data = await admin('keys/create', { customer_id: subject, label: values.label })
    print(values.json, data, [`Created ${data.key_id}. The key is shown this once:`, `${data.api_key}`])
  } else if (action === 'revoke') {
    const data = await admin('keys/revoke', subject.startsWith('rs_live_') ? { api_key: subject } : { key_id: subject })
    print(values.json, data, [`Revoked ${data.key_id}.`])
  } else {
    const data = await admin<{ keys: ApiKey[] }>('keys/list', { customer_id: subject })
    const rows = data.keys.map((key) => [
      key.key_id,
      key.last4,
      key.active ? 'active' : 'revoked',
      key.created_at.slice(0, 10),
      key.label,
    ])
    print(values.json, data, formatTable([['KEY', 'ENDS IN', 'STATE', 'CREATED', 'LABEL'], ...rows]))
  }
  return 0
}
