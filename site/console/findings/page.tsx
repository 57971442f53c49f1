import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Finding, Watch } from '../../../client/index.ts'
import { listFindings } from '../../../client/pages.ts'
import type { CustomerProps } from '../account/props.ts'
import type { CustomerApi } from '../api.ts'
import { useAction, useChange, useLoad } from '../hooks.ts'
import { ActionButton, Input } from '../ui/form.tsx'
import { Failure, Loaded, Page } from '../ui/layout.tsx'
import { useWatches } from '../watches/page.tsx'
import { getWatchTitle } from '../watches/status.tsx'
import { Coverage, listGaps } from './coverage.tsx'
import { downloadFindings } from './export.ts'
import { HistoryChart } from './history.tsx'
import { type Filter, FindingList } from './list.tsx'

type Choices<Value extends string> = Record<Value | '', string>

const STATUSES: Choices<Finding['status']> = {
  open: 'Open',
  acknowledged: 'Acknowledged',
  dismissed: 'Dismissed',
  resolved: 'Resolved',
  '': 'Any',
}
const SEVERITIES: Choices<Finding['severity']> = {
  '': 'Any',
  CRITICAL: 'Critical',
  HIGH: 'High',
  MEDIUM: 'Medium',
  LOW: 'Low',
}

export function FindingsPage({ api, path: [watchId] }: CustomerProps): VNode {
  const watches = useWatches(api)
  const renderInbox = (all: Watch[]) =>
    all.length > 0 ? (
      <Inbox api={api} watches={all} firstWatchId={watchId} onChange={watches.reload} />
    ) : (
      <p class="empty">
        Nothing is watched, so nothing has been checked. <a href="#watches/new">Start a watch</a>
      </p>
    )
  return (
    <Page title="Findings" note="What your watches have found, the worst first.">
      <Loaded from={watches}>{renderInbox}</Loaded>
    </Page>
  )
}

interface InboxProps {
  api: CustomerApi
  watches: Watch[]
  firstWatchId?: string
  onChange(): void
}

function Inbox({ api, watches, firstWatchId, onChange }: InboxProps): VNode {
  const [filter, setFilter] = useState<Filter>({
    watch_id: watches.find(({ watch_id }) => watch_id === firstWatchId)?.watch_id,
    status: 'open',
  })
  const covered = watches.filter(({ watch_id }) => watch_id === (filter.watch_id ?? watch_id))
  const version = covered.map(({ open_findings, runs }) => [open_findings, runs]).join()
  const history = useLoad(() => api.findings.history({ watch_id: filter.watch_id }), filter.watch_id)
  useChange(version, history.reload)
  const exporting = useAction()

  const renderFilter = (label: string, name: keyof Filter, choices: Record<string, string>) => (
    <Input
      label={label}
      name={name}
      choices={choices}
      initial={filter[name]}
      onValue={(value) => setFilter({ ...filter, [name]: value || undefined })}
    />
  )
  const titles = Object.fromEntries(watches.map((watch) => [watch.watch_id, getWatchTitle(watch)]))
  const hasGaps = covered.some((watch) => listGaps(watch).length > 0)
  return (
    <>
      <Loaded from={history}>
        {(days) => <HistoryChart days={days} watch={filter.watch_id && titles[filter.watch_id]} />}
      </Loaded>
      <div class="filters">
        {renderFilter('Watch', 'watch_id', { '': 'All', ...titles })}
        {renderFilter('Status', 'status', STATUSES)}
        {renderFilter('Severity', 'severity', SEVERITIES)}
        <ActionButton
          label="Export CSV"
          action={exporting}
          work={async () => downloadFindings(await listFindings(api, filter), watches)}
        />
      </div>
      <Failure error={exporting.error} />
      <Coverage watches={covered} />
      <FindingList
        key={JSON.stringify(filter)}
        api={api}
        filter={filter}
        titles={titles}
        version={version}
        empty={hasGaps ? 'No finding matches so far. That does not mean clean.' : 'No finding matches this filter.'}
        onChange={onChange}
      />
    </>
  )
}
