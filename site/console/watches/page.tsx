import type { VNode } from 'preact'
import type { Watch } from '../../../client/index.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import type { CustomerProps } from '../account/props.ts'
import type { CustomerApi } from '../api.ts'
import { formatMoney, formatNumber } from '../format.ts'
import { type Loading, useLoad, useRefresh } from '../hooks.ts'
import { Loaded, Page, Time } from '../ui/layout.tsx'
import { type Column, Table } from '../ui/table.tsx'
import { EVERY_TITLES } from './options.tsx'
import { OrderForm } from './order-form.tsx'
import { getWatchTitle, isRunning, Progress, StateBadge } from './status.tsx'
import { WatchPage } from './watch.tsx'

const COLUMNS: Column<Watch>[] = [
  {
    title: 'Watch',
    sortBy: getWatchTitle,
    show: (watch) => (
      <>
        <a class="long" href={`#watches/${watch.watch_id}`}>
          <bdi>{getWatchTitle(watch)}</bdi>
        </a>
        <small class="muted">
          {countOf(watch.subject_count, 'subject')}, {EVERY_TITLES[watch.every].toLowerCase()}
        </small>
      </>
    ),
  },
  { title: 'Latest run', show: (watch) => <Progress watch={watch} /> },
  { title: 'State', show: (watch) => <StateBadge watch={watch} /> },
  {
    title: 'Open findings',
    isNumber: true,
    sortBy: ({ open_findings }) => open_findings,
    show: ({ watch_id, open_findings }) => <a href={`#findings/${watch_id}`}>{formatNumber(open_findings)}</a>,
  },
  { title: 'Spent', isNumber: true, show: ({ spent_usd }) => formatMoney(spent_usd) },
  { title: 'Next run', show: ({ next_run_at }) => <Time at={next_run_at} /> },
]

export function WatchesPage(props: CustomerProps): VNode {
  const [watchId, step] = props.path
  if (!watchId) return <WatchList api={props.api} />
  if (watchId === 'new') return <OrderPage {...props} />
  return step === 'add' ? <OrderPage {...props} watchId={watchId} /> : <WatchPage {...props} watchId={watchId} />
}

/** Kept current while the page is open. */
export function useWatches(api: CustomerApi): Loading<Watch[]> {
  const watches = useLoad(api.watches.list, null, (all) => all.some(isRunning))
  useRefresh(watches.reload)
  return watches
}

function WatchList({ api }: { api: CustomerApi }): VNode {
  const watches = useWatches(api)
  const actions = (
    <button type="button" class="primary" onClick={() => location.assign('#watches/new')}>
      New watch
    </button>
  )
  return (
    <Page title="Watches" note="Check a list once, or again and again and see only what is new." actions={actions}>
      <Loaded from={watches}>
        {(rows) => (
          <Table
            label="Watches"
            rows={rows.toReversed()}
            columns={COLUMNS}
            getKey={({ watch_id }) => watch_id}
            empty="You have no watch yet. Start one with your staff's addresses, or your domains."
          />
        )}
      </Loaded>
    </Page>
  )
}

function OrderPage({ api, account, watchId }: CustomerProps & { watchId?: string }): VNode {
  const loading = useLoad(() => Promise.all([api.listChecks(), watchId ? api.watches.get(watchId) : undefined]))
  const watch = loading.data?.[1]
  const note = watch && (
    <>
      To <a href={`#watches/${watchId}`}>{getWatchTitle(watch)}</a>, which runs {watch.checks.join(', ')}.
    </>
  )
  return (
    <Page title={watchId ? 'Add subjects' : 'New watch'} note={note}>
      <Loaded from={loading}>
        {([listings]) => <OrderForm api={api} account={account} listings={listings} watch={watch} />}
      </Loaded>
    </Page>
  )
}
