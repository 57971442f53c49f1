import { describeRights, getKeyState } from '../../client/describe-rights.ts'
import type { ApiKey, NewKey } from '../../client/types.ts'
import { connectAsOperator, type ServiceFlags } from '../connect.ts'
import { formatTable, print } from '../output.ts'

interface CreateFlags extends ServiceFlags {
  label?: string
  checks?: string[]
  monthlyLimit?: number
  expires?: string
  feeds?: boolean
  manage?: boolean
}

export async function create(customer_id: string, flags: CreateFlags): Promise<void> {
  const { label, checks, monthlyLimit: monthly_limit_usd, expires: expires_at, feeds, manage } = flags
  const request = { customer_id, label, checks, monthly_limit_usd, expires_at, feeds, manage }
  const data = await connectAsOperator(flags)<NewKey>('keys/create', request)
  print(flags.json, data, [
    `Created ${data.key_id} (${describeRights(data)}). The key is shown this once:`,
    data.api_key,
  ])
}

export async function list(customer_id: string, flags: ServiceFlags): Promise<void> {
  const data = await connectAsOperator(flags)<{ keys: ApiKey[] }>('keys/list', { customer_id })
  const rows = data.keys.map((key) => [
    key.key_id,
    key.last4,
    getKeyState(key),
    key.created_at.slice(0, 10),
    describeRights(key),
    key.label,
  ])
  print(flags.json, data, formatTable([['KEY', 'ENDS IN', 'STATE', 'CREATED', 'RIGHTS', 'LABEL'], ...rows]))
}

export async function revoke(key: string, flags: ServiceFlags): Promise<void> {
  const data = await connectAsOperator(flags)(
    'keys/revoke',
    key.startsWith('rs_live_') ? { api_key: key } : { key_id: key },
  )
  print(flags.json, data, [`Revoked ${data.key_id}.`])
}
