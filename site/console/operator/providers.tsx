import type { VNode } from 'preact'
import { formatNumber } from '../format.ts'
import { useLoad } from '../hooks.ts'
import { Badge, Card, Figures, Loaded, Page } from '../ui/layout.tsx'
import { Table } from '../ui/table.tsx'
import type { OperatorProps, Status } from './status.ts'

type Part = Status['checks'][number] & { title?: string; warning?: string | null }

const rank = ({ available, needs }: Part) => (available ? 2 - Math.sign(needs.length) : 0)
const countReady = (parts: Part[]) => `${parts.filter(({ available }) => available).length} of ${parts.length}`

function Parts({ title, note, parts, ready }: { title: string; note: string; parts: Part[]; ready: string }): VNode {
  const renderStatus = (part: Part) => (
    <>
      {rank(part) === 2 ? (
        <Badge tone="good">{ready}</Badge>
      ) : (
        <Badge tone="unsure">{part.available ? 'Partial' : 'Unavailable'}</Badge>
      )}
      {part.needs.length > 0 && <p class="muted">Needs {part.needs.join('; and ')}</p>}
      {part.warning && <p class="muted">{part.warning}</p>}
    </>
  )
  const getName = (part: Part) => part.title ?? part.name
  return (
    <Card title={title} note={note}>
      <Table
        label={title}
        rows={parts.toSorted((a, b) => rank(a) - rank(b))}
        columns={[
          { title: 'Name', show: getName, sortBy: getName },
          { title: 'Status', show: renderStatus, sortBy: rank },
        ]}
      />
    </Card>
  )
}

export function ProvidersPage({ admin }: OperatorProps): VNode {
  const status = useLoad(() => admin<Status>('status'))
  return (
    <Page title="Providers" note="What this deployment can answer, and what the rest needs.">
      <Loaded from={status}>
        {({ providers, checks, undelivered_events, unknown_payments }) => (
          <>
            <Figures
              figures={{
                'Providers configured': countReady(providers),
                'Checks available': countReady(checks),
                'Unsent metering events': formatNumber(undelivered_events),
                'Payments in doubt': formatNumber(unknown_payments.count),
              }}
            />
            <div class="pair even">
              <Parts
                title="Providers"
                note="Configured does not mean that it is up."
                parts={providers}
                ready="Configured"
              />
              <Parts
                title="Checks"
                note="A partial check can flag, but never clear."
                parts={checks}
                ready="Available"
              />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  )
}
