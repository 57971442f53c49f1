import type { ApiKey } from '../../client/types.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { formatTable, print } from '../output.ts'

export async function create(customer_id: string, flags: ServiceFlags & { label?: string }): Promise<void> {
  const data = await connectAsOperator(flags)('keys/create', { customer_id, label: flags.label })
  print(flags.json, data, [`Created ${data.key_id}. The key is shown this once:`, `${data.api_key}`])
}

export async function list(customer_id: string, flags: ServiceFlags): Promise<void> {
  const data = await connectAsOperator(flags)<{ keys: ApiKey[] }>('keys/list', { customer_id })
  const rows = data.keys.map((key) => [
    key.key_id,
    key.last4,
    key.active ? 'active' : 'revoked',
    key.created_at.slice(0, 10),
    key.label,
  ])
  print(flags.json, data, formatTable([['KEY', 'ENDS IN', 'STATE', 'CREATED', 'LABEL'], ...rows]))
}

export async function revoke(key: string, flags: ServiceFlags): Promise<void> {
  const data = await connectAsOperator(flags)(
    'keys/revoke',
    key.startsWith('rs_live_') ? { api_key: key } : { key_id: key },
  )
  print(flags.json, data, [`Revoked ${data.key_id}.`])
}
