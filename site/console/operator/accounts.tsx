import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Account } from '../../../client/index.ts'
import { PLAN_TITLES } from '../account/props.ts'
import { formatMoney, formatNumber } from '../format.ts'
import { usePages } from '../hooks.ts'
import { DialogButton, Input } from '../ui/form.tsx'
import { Badge, Loaded, Page, Secret } from '../ui/layout.tsx'
import { type Column, Pager, Table } from '../ui/table.tsx'
import type { OperatorProps } from './status.ts'

type Values = Record<string, string>

const showKey = ({ api_key }: { api_key: string }) => <Secret title="API key" text={api_key} />

function amountColumn(title: string, read: (account: Account) => number, format = formatMoney): Column<Account> {
  return { title, isNumber: true, show: (account) => format(read(account)), sortBy: read }
}

const COLUMNS: Column<Account>[] = [
  {
    title: 'Account',
    sortBy: ({ email }) => email,
    show: ({ email, customer_id, active }) => (
      <>
        <bdi>{email}</bdi> {!active && <Badge tone="bad">Switched off</Badge>}
        <p class="muted">
          <code>{customer_id}</code>
        </p>
      </>
    ),
  },
  { title: 'Plan', show: ({ plan }) => PLAN_TITLES[plan], sortBy: ({ plan }) => plan },
  amountColumn('Balance', (account) => account.credits_usd),
  amountColumn('Owed', (account) => account.owed_usd),
  amountColumn('Calls this month', (account) => account.calls_this_month, formatNumber),
]

function Actions({ admin, account, onDone }: OperatorProps & { account: Account; onDone(): void }): VNode {
  const { customer_id, email, plan, active } = account
  const grant = async ({ amount, reference }: Values) => {
    const request = { customer_id, amount_usd: Number(amount), reference }
    const { granted } = await admin<{ granted: boolean }>('credits/grant', request)
    if (!granted) throw new Error('This reference was used before, so nothing was added now.')
  }
  const update = (values: Values) =>
    admin('accounts/update', { customer_id, plan: values.plan, active: values.state === 'on' })
  const addKey = async () => showKey(await admin('keys/create', { customer_id }))
  const common = { look: 'link', onDone } as const
  return (
    <div class="actions">
      <DialogButton {...common} label="Grant" title={`Grant credit to ${email}`} submit="Grant credit" onSubmit={grant}>
        <Input label="Amount in US dollars" name="amount" type="money" required />
        <Input label="Reference" name="reference" hint="Such as an invoice number. Each is granted once." required />
      </DialogButton>
      <DialogButton {...common} label="Edit" title={`Edit ${email}`} submit="Save" onSubmit={update}>
        <Input label="Plan" name="plan" choices={PLAN_TITLES} initial={plan} />
        <Input
          label="State"
          name="state"
          choices={{ on: 'Active', off: 'Switched off' }}
          initial={active ? 'on' : 'off'}
        />
      </DialogButton>
      <DialogButton {...common} label="New key" title={`Add a key for ${email}`} submit="Create" onSubmit={addKey} />
    </div>
  )
}

export function AccountsPage({ admin }: OperatorProps): VNode {
  const page = usePages((cursor) =>
    admin<{ accounts: Account[]; next_cursor: string | null }>('accounts/list', { cursor }),
  )
  const [filter, setFilter] = useState('')
  const matches = ({ email, customer_id }: Account) => `${email} ${customer_id}`.includes(filter.trim().toLowerCase())
  const create = async ({ email, credit, plan }: Values) =>
    showKey(await admin('accounts/create', { email, plan, credits_usd: Number(credit) }))
  const actions = (
    <DialogButton label="Create account" look="primary" submit="Create" onSubmit={create} onDone={page.reload}>
      <Input label="Email" name="email" type="email" required />
      <Input label="Credit in US dollars" name="credit" type="money" initial="0" />
      <Input label="Plan" name="plan" choices={PLAN_TITLES} initial="personal" />
    </DialogButton>
  )
  const show = (account: Account) => <Actions admin={admin} account={account} onDone={page.reload} />
  const isPaged = page.next || page.previous
  return (
    <Page title="Accounts" note="What each customer has, owes and has used." actions={actions}>
      <div class="narrow">
        <Input
          label={isPaged ? 'Filter this page by email or id' : 'Filter by email or id'}
          name="filter"
          onValue={setFilter}
        />
      </div>
      <Loaded from={page}>
        {({ accounts }) => (
          <Table
            label="Accounts"
            rows={accounts.filter(matches)}
            columns={[...COLUMNS, { title: 'Actions', isNumber: true, show }]}
            getKey={({ customer_id }) => customer_id}
            empty={filter ? 'No account matches.' : 'There are no accounts yet.'}
          />
        )}
      </Loaded>
      <Pager of={page} />
    </Page>
  )
}
