import type { VNode } from 'preact'
import { countOf } from '../../../shared/platform/count-of.ts'
import { formatNumber, toLabel } from '../format.ts'
import { useAction, useLoad } from '../hooks.ts'
import { Badge, Card, Failure, Loaded, Page, Time, type Tone } from '../ui/layout.tsx'
import { type Column, Table } from '../ui/table.tsx'
import type { OperatorProps, Status } from './status.ts'

type Feed = Status['feeds'][number]

const STATES: Record<Feed['state'], [string, Tone]> = {
  ok: ['Fresh', 'good'],
  running: ['Syncing', 'accent'],
  never: ['Never synced', 'unsure'],
  failed: ['Failed', 'bad'],
  disabled: ['Off', 'plain'],
}

function renderState({ state, stale, reason }: Feed): VNode {
  const [title, tone] = STATES[state]
  return (
    <>
      {!(stale && state === 'ok') && <Badge tone={tone}>{title}</Badge>} {stale && <Badge tone="unsure">Stale</Badge>}
      {reason && <p class="muted long">{reason}</p>}
    </>
  )
}

function describeInterval({ interval_seconds: seconds }: Feed): string {
  if (seconds % 86_400 === 0) return countOf(seconds / 86_400, 'day')
  return seconds % 3600 === 0 ? countOf(seconds / 3600, 'hour') : countOf(seconds / 60, 'minute')
}

export function FeedsPage({ admin }: OperatorProps): VNode {
  const status = useLoad(
    () => admin<Status>('status'),
    null,
    ({ feeds }) => feeds.some(({ state }) => state === 'running'),
  )
  const action = useAction()
  const sync = (feed?: string) => action.run(() => admin('feeds/sync', { feed }).then(status.reload))
  const renderSync = ({ name, state }: Feed) =>
    state !== 'disabled' && (
      <button type="button" class="link" aria-label={`Sync ${name}`} onClick={() => sync(name)}>
        Sync
      </button>
    )
  const columns: Column<Feed>[] = [
    { title: 'Feed', show: ({ name }) => <span class="short">{name}</span>, sortBy: ({ name }) => name },
    { title: 'State', show: renderState, sortBy: ({ state, stale }) => (stale ? 'aged' : state) },
    {
      title: 'Last success',
      show: (feed) => <Time at={feed.last_success} otherwise="Never" />,
      sortBy: (feed) => feed.last_success,
    },
    { title: 'Interval', show: (feed) => <span class="short">{describeInterval(feed)}</span> },
    { title: 'Next sync', show: ({ next_sync }) => <Time at={next_sync} otherwise="Not scheduled" /> },
    {
      title: 'Records',
      isNumber: true,
      show: ({ records }) => formatNumber(records),
      sortBy: ({ records }) => records,
    },
    { title: 'Actions', isNumber: true, show: renderSync },
  ]
  const actions = (
    <button type="button" class="primary" aria-busy={action.isBusy} onClick={() => sync()}>
      Sync all
    </button>
  )
  return (
    <Page
      title="Feeds"
      note="Past three intervals a feed is stale: its hits count, and its misses do not."
      actions={actions}
    >
      <Failure error={action.error} />
      <Loaded from={status}>
        {({ feeds, corpus }) => (
          <>
            <Table label="Feeds" rows={feeds} columns={columns} getKey={({ name }) => name} />
            <Card title="Corpus" note="Stored records, from feeds and imports.">
              <dl class="facts">
                {Object.entries(corpus).map(([name, count]) => (
                  <div key={name}>
                    <dt>{toLabel(name)}</dt>
                    <dd>{formatNumber(count)}</dd>
                  </div>
                ))}
              </dl>
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  )
}
