import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Finding, FindingQuery } from '../../../client/index.ts'
import { listFindings } from '../../../client/pages.ts'
import { chunk } from '../../../shared/platform/chunk.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import type { CustomerApi } from '../api.ts'
import { formatNumber, toLabel } from '../format.ts'
import { useAction, useChange, usePages } from '../hooks.ts'
import { Details } from '../result/details.tsx'
import { Value } from '../result/value.tsx'
import { ActionButton } from '../ui/form.tsx'
import { Badge, Failure, Loaded } from '../ui/layout.tsx'
import { type Column, PAGE_ROWS, Pager, Table } from '../ui/table.tsx'
import { SubjectCell } from '../watches/results.tsx'

export type Filter = Pick<FindingQuery, 'watch_id' | 'status' | 'severity'>
type Status = Finding['status']
type Mark = Exclude<Status, 'resolved'>

const IDS_PER_CALL = 1000
const VERBS: Record<Mark, string> = { acknowledged: 'Acknowledge', dismissed: 'Dismiss', open: 'Reopen' }

/** What findings of a status can be made. Without one, they may be of any. */
function listMarks(status?: Status): Mark[] {
  return status === 'resolved' ? ['dismissed'] : (Object.keys(VERBS) as Mark[]).filter((mark) => mark !== status)
}

const toIds = (findings: Finding[]) => findings.map(({ finding_id }) => finding_id)

interface FindingListProps {
  api: CustomerApi
  filter: Filter
  /** Of the watches, by id. */
  titles: Record<string, string>
  /** It changes when there may be other findings. */
  version: string
  empty: string
  onChange(): void
}

export function FindingList({ api, filter, titles, version, empty, onChange }: FindingListProps): VNode {
  const pages = usePages((cursor) => api.findings.list({ ...filter, cursor, limit: PAGE_ROWS }))
  const [selected, setSelected] = useState(new Set<string>())
  const [report, setReport] = useState('')
  const action = useAction()
  useChange(version, pages.reload)

  const select = (ids: string[], isSelected: boolean) =>
    setSelected((last) => {
      const next = new Set(last)
      for (const id of ids) next[isSelected ? 'add' : 'delete'](id)
      return next
    })
  const mark = async (ids: string[], status: Mark) => {
    let updated = 0
    setReport('')
    try {
      for (const part of chunk(ids, IDS_PER_CALL)) {
        updated += (await api.findings.update(part, status)).updated
        select(part, false)
      }
    } finally {
      pages.reload()
      onChange()
    }
    const left = updated < ids.length ? ` ${formatNumber(ids.length - updated)} could not be: resolved or erased.` : ''
    setReport(`${countOf(updated, 'finding is', 'findings are')} now ${status}.${left}`)
  }
  const renderMarks = (ids: string[], from: Status | undefined, suffix = '') =>
    listMarks(from).map((status) => (
      <ActionButton
        key={status}
        label={VERBS[status] + suffix}
        look={suffix ? 'plain' : 'link'}
        action={action}
        work={() => mark(ids, status)}
      />
    ))
  const renderTick = (ids: string[], label?: string) => (
    <input
      type="checkbox"
      aria-label={label}
      checked={ids.every((id) => selected.has(id))}
      onChange={(event) => select(ids, event.currentTarget.checked)}
    />
  )
  const columns: Column<Finding>[] = [
    {
      title: 'Severity',
      show: ({ finding_id, severity, subject, title }) => (
        <span class="tick">
          {renderTick([finding_id], `Select ${subject}: ${title}`)}
          <Value name="severity" value={severity} />
        </span>
      ),
    },
    { title: 'Subject', show: (finding) => <SubjectCell of={finding} /> },
    { title: 'Finding', show: (finding) => <Story finding={finding} watch={titles[finding.watch_id]} /> },
    { title: 'Status', show: ({ status }) => <Badge>{toLabel(status)}</Badge> },
    {
      title: 'Actions',
      isNumber: true,
      show: ({ finding_id, status }) => <div class="actions">{renderMarks([finding_id], status)}</div>,
    },
  ]
  const shown = toIds(pages.data?.findings ?? [])
  return (
    <div class="stack inbox">
      <div class="actions selection">
        {shown.length > 0 && (
          // biome-ignore lint/a11y/noLabelWithoutControl: the tick is inside
          <label class="tick">{renderTick(shown)} Select this page</label>
        )}
        {(pages.next || pages.previous) && (
          <ActionButton
            label="Select all that match"
            look="link"
            action={action}
            work={async () => select(toIds(await listFindings(api, filter)), true)}
          />
        )}
        {selected.size > 0 && (
          <>
            <button type="button" class="link" onClick={() => setSelected(new Set())}>
              Select none
            </button>
            {renderMarks([...selected], filter.status, ` ${formatNumber(selected.size)}`)}
          </>
        )}
        <span class="muted" role="status">
          {report}
        </span>
        <Failure error={action.error} />
      </div>
      <Loaded from={pages}>
        {({ findings }) => (
          <Table
            label="Findings"
            rows={findings}
            columns={columns}
            getKey={({ finding_id }) => finding_id}
            empty={pages.previous ? 'There are no more. Go back for the earlier ones.' : empty}
          />
        )}
      </Loaded>
      <Pager of={pages} />
    </div>
  )
}

function Story({ finding, watch }: { finding: Finding; watch?: string }): VNode {
  const { title, action, evidence, check, first_seen, last_seen } = finding
  return (
    <details class="long story">
      <summary>
        <bdi>{title}</bdi>
      </summary>
      <div class="stack">
        <p class="advice">
          <b>What to do.</b> {action}
        </p>
        <Details record={evidence} />
        <Details record={{ watch, check, first_seen, last_seen }} />
      </div>
    </details>
  )
}
