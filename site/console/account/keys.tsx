import type { VNode } from 'preact'
import type { ApiKey } from '../../../client/index.ts'
import { useLoad } from '../hooks.ts'
import { DialogButton, Input } from '../ui/form.tsx'
import { Badge, Loaded, Page, Secret, Time } from '../ui/layout.tsx'
import { Table } from '../ui/table.tsx'
import type { CustomerProps } from './props.ts'

export function KeysPage({ api, apiKey }: CustomerProps): VNode {
  const keys = useLoad(() => api.account.listKeys())
  const create = async ({ label }: Record<string, string>) => (
    <Secret title="API key" text={(await api.account.createKey(label || undefined)).api_key} />
  )
  const renderRevoke = ({ key_id, last4, active }: ApiKey) =>
    active && (
      <DialogButton
        label="Revoke"
        title={`Revoke the key that ends in ${last4}?`}
        look="link"
        submit="Revoke key"
        isDestructive
        onSubmit={() => api.account.revokeKey(key_id)}
        onDone={keys.reload}
      >
        <p>Its very next call fails. This cannot be undone.</p>
        {apiKey.endsWith(last4) && <p class="caution">You are signed in with this key. Create another one first.</p>}
      </DialogButton>
    )
  const actions = (
    <DialogButton label="Create key" look="primary" submit="Create" onSubmit={create} onDone={keys.reload}>
      <Input label="Label" name="label" hint="Where it will be used, such as staging." />
    </DialogButton>
  )
  return (
    <Page
      title="Keys"
      note="Every key shares the account's credit and plan. Only its hash is stored."
      actions={actions}
    >
      <Loaded from={keys}>
        {(rows) => (
          <Table
            label="Keys"
            rows={rows}
            getKey={({ key_id }) => key_id}
            columns={[
              { title: 'Key', show: ({ last4 }) => <code>rs_live_…{last4}</code> },
              { title: 'Label', show: ({ label }) => <bdi>{label ?? '—'}</bdi> },
              {
                title: 'Status',
                show: ({ active }) => (active ? <Badge tone="good">Active</Badge> : <Badge>Revoked</Badge>),
              },
              { title: 'Created', show: ({ created_at }) => <Time at={created_at} /> },
              { title: 'Actions', isNumber: true, show: renderRevoke },
            ]}
          />
        )}
      </Loaded>
    </Page>
  )
}
