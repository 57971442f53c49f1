import { parseArgs } from 'node:util'
import type { Account } from '../../client/types.ts'
import { formatUsd, usd } from '../../shared/platform/money.ts'
import { allowOptions, parseChoice, parseNumber, takeWords } from '../arguments.ts'
import { connectAsOperator, serviceOptions } from '../connect.ts'
import { formatTable, print } from '../output.ts'
import type { Command } from '../run.ts'
import { UsageError } from '../usage-error.ts'

const text = { type: 'string' } as const
const options = { ...serviceOptions, credits: text, 'free-calls': text, plan: text, active: text, reference: text }
const parse = (args: string[]) => parseArgs({ args, options, allowPositionals: true })
type Flags = ReturnType<typeof parse>['values']

export const accounts: Command = async (args) => {
  const { values, positionals } = parse(args)
  const [action = 'list', ...words] = positionals
  const actions = { create, list, update, grant }
  await actions[parseChoice('The action', action, ['create', 'list', 'update', 'grant'])](words, values)
  return 0
}

async function create(words: string[], flags: Flags): Promise<void> {
  const [email] = takeWords('accounts create', words, 'EMAIL')
  allowOptions('accounts create', flags, 'credits', 'free-calls', 'plan')
  const data = await connectAsOperator(flags)('accounts/create', {
    email,
    credits_usd: parseNumber('--credits', flags.credits),
    free_calls: parseNumber('--free-calls', flags['free-calls']),
    plan: flags.plan?.replaceAll('-', '_'),
  })
  print(flags.json, data, [`Created ${data.customer_id}. Its key is shown this once:`, `${data.api_key}`])
}

async function list(words: string[], flags: Flags): Promise<void> {
  takeWords('accounts list', words)
  allowOptions('accounts list', flags)
  const admin = connectAsOperator(flags)
  const all: Account[] = []
  let cursor: string | null = null
  do {
    const page: { accounts: Account[]; next_cursor: string | null } = await admin('accounts/list', { cursor })
    all.push(...page.accounts)
    cursor = page.next_cursor
  } while (cursor)
  print(flags.json, { accounts: all }, describeAccounts(all))
}

async function update(words: string[], flags: Flags): Promise<void> {
  const [customer_id] = takeWords('accounts update', words, 'CUSTOMER_ID')
  allowOptions('accounts update', flags, 'plan', 'active')
  if (!flags.plan && !flags.active) throw new UsageError('Give --plan, --active or both.')
  const active = flags.active ? parseChoice('--active', flags.active, ['true', 'false']) === 'true' : undefined
  const data = await connectAsOperator(flags)<Account>('accounts/update', {
    customer_id,
    plan: flags.plan?.replaceAll('-', '_'),
    active,
  })
  print(flags.json, data, describeAccounts([data]))
}

async function grant(words: string[], flags: Flags): Promise<void> {
  const [customer_id, amount] = takeWords('accounts grant', words, 'CUSTOMER_ID', 'USD')
  allowOptions('accounts grant', flags, 'reference')
  const { reference } = flags
  if (!reference) throw new UsageError('Give --reference, such as an invoice number. Each is granted only once.')
  const request = { customer_id, amount_usd: parseNumber('USD', amount), reference }
  const data = await connectAsOperator(flags)<Account & { granted: boolean }>('credits/grant', request)
  const result = data.granted ? `Granted $${amount}.` : 'That reference has been granted already. Nothing was added.'
  print(flags.json, data, [result, ...describeAccounts([data])])
}

function describeAccounts(listed: Account[]): string[] {
  return formatTable([
    ['CUSTOMER', 'EMAIL', 'PLAN', 'STATE', 'CREDITS', 'OWED', 'FREE CALLS', 'CALLS THIS MONTH'],
    ...listed.map((account) => [
      account.customer_id,
      account.email,
      account.plan,
      account.active ? 'active' : 'inactive',
      `$${formatUsd(usd(account.credits_usd))}`,
      `$${formatUsd(usd(account.owed_usd))}`,
      account.free_calls_left,
      account.calls_this_month,
    ]),
  ])
}
