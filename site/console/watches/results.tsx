import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Outcome, WatchResult } from '../../../client/index.ts'
import type { CustomerApi } from '../api.ts'
import { useChange, usePages } from '../hooks.ts'
import { OutcomeBadge } from '../result/verdict.tsx'
import { DialogButton, Input } from '../ui/form.tsx'
import { Badge, Card, Loaded, Time } from '../ui/layout.tsx'
import { type Column, PAGE_ROWS, Pager, Table } from '../ui/table.tsx'
import type { WatchProps } from './props.ts'

type Filter = Outcome | ''

const FILTERS: Record<Filter, string> = { '': 'All', flagged: 'Flagged', unknown: 'No verdict', clean: 'Clean' }

/** The route has no filter, so this reads on until it has a page of matches or has seen every result. */
async function loadPage(api: CustomerApi, watchId: string, filter: Filter, cursor?: string) {
  if (!filter) return api.watches.results(watchId, { cursor, limit: PAGE_ROWS })
  const results: WatchResult[] = []
  let next_cursor = cursor ?? null
  do {
    const page = await api.watches.results(watchId, { cursor: next_cursor })
    results.push(...page.results.filter(({ outcome }) => outcome === filter))
    next_cursor = page.next_cursor
  } while (next_cursor && results.length < PAGE_ROWS)
  return { results, next_cursor }
}

export function SubjectCell({ of: { subject, ref } }: { of: Pick<WatchResult, 'subject' | 'ref'> }): VNode {
  return (
    <>
      <bdi class="long">{subject}</bdi>
      {ref && <bdi class="long muted">{ref}</bdi>}
    </>
  )
}

export function Results(props: WatchProps): VNode {
  const [filter, setFilter] = useState<Filter>('')
  const actions = (
    <Input label="Outcome" name="outcome" choices={FILTERS} onValue={(value) => setFilter(value as Filter)} />
  )
  return (
    <Card title="Results" note="The latest of each subject and check." actions={actions}>
      <ResultTable key={filter} filter={filter} {...props} />
    </Card>
  )
}

function ResultTable({ api, watch, onChange, filter }: WatchProps & { filter: Filter }): VNode {
  const { watch_id: id, progress, runs } = watch
  const pages = usePages((cursor) => loadPage(api, id, filter, cursor))
  // A filtered page may take many calls, so it follows only its own count and each twentieth of a run.
  const twentieths = Math.ceil((20 * progress.pending) / progress.total)
  const counts = filter ? [progress[filter], progress.total, twentieths] : Object.values(progress)
  useChange([runs, watch.state, ...counts].join(), pages.reload)

  const renderRemove = ({ subject }: WatchResult) => (
    <DialogButton
      label="Remove"
      title={`Stop watching ${subject}?`}
      look="link"
      submit="Remove subject"
      isDestructive
      onSubmit={() => api.watches.update(id, { remove: [subject] })}
      onDone={onChange}
    >
      <p>Its results and findings in this watch are erased.</p>
    </DialogButton>
  )
  const columns: Column<WatchResult>[] = [
    { title: 'Subject', show: (result) => <SubjectCell of={result} /> },
    { title: 'Check', show: ({ check }) => <span class="short">{check}</span> },
    {
      title: 'Outcome',
      show: ({ outcome, checked_at }) =>
        checked_at ? <OutcomeBadge outcome={outcome} /> : <Badge tone="unsure">Waiting</Badge>,
    },
    { title: 'Checked', show: ({ checked_at }) => <Time at={checked_at} /> },
    { title: 'Detail', show: ({ detail }) => detail && <bdi class="long">{detail}</bdi> },
    { title: 'Actions', isNumber: true, show: renderRemove },
  ]
  return (
    <>
      <Loaded from={pages}>
        {({ results }) => (
          <Table
            label="Results"
            rows={results}
            columns={columns}
            getKey={({ subject, check }) => `${subject} ${check}`}
            empty={pages.previous ? 'There are no more.' : `No result ${progress.pending > 0 ? 'so far ' : ''}matches.`}
          />
        )}
      </Loaded>
      <Pager of={pages} />
    </>
  )
}
