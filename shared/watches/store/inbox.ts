// Reading findings, and what a customer does with them.
import { SEVERITIES } from '../../platform/severity.ts'
import { toIso } from '../../platform/time.ts'
import type { FindingStatus, FindingView } from '../schemas.ts'
import type { FindingQuery, Page, Subject } from '../watch.ts'
import type { FindingRow, Story } from './findings.ts'
import type { Store } from './store.ts'

export interface JoinedFinding extends FindingRow {
  check_name: string
  subject_sealed: string
  answered_at: number | null
}

export const SELECT_FINDINGS = `SELECT findings.*, check_name, answered_at, subjects.sealed AS subject_sealed
  FROM findings CROSS JOIN pairs ON pairs.id = pair CROSS JOIN subjects ON subjects.id = subject`

export function viewFinding(store: Store, row: JoinedFinding): FindingView {
  const { value: subject, ref } = store.open<Subject>(row.subject_sealed)
  const { severity, title, action, evidence } = store.open<Story>(row.sealed)
  return {
    finding_id: row.id,
    watch_id: row.watch,
    check: row.check_name,
    subject,
    ref,
    severity,
    title,
    action,
    status: row.status,
    first_seen: toIso(row.first_seen),
    last_seen: toIso(row.last_seen ?? row.answered_at ?? row.first_seen),
    evidence,
  }
}

/** The worst first, and then the newest. */
export function listFindings(
  store: Store,
  { watchId, status, severity, limit, cursor }: FindingQuery,
): Page<FindingView> {
  const [rank = -1, age = 0, id = ''] = cursor?.split(':') ?? []
  const rows = store.all<JoinedFinding>(
    `${SELECT_FINDINGS} WHERE (rank, age, findings.id) > (?1, ?2, ?3)
       AND (?4 IS NULL OR findings.watch = ?4) AND (?5 IS NULL OR status = ?5) AND (?6 IS NULL OR rank = ?6)
     ORDER BY rank, age, findings.id LIMIT ?7`,
    Number(rank),
    Number(age),
    id,
    watchId ?? null,
    status ?? null,
    severity ? SEVERITIES.indexOf(severity) : null,
    limit + 1,
  )
  const last = rows.length > limit ? rows[limit - 1] : undefined
  return {
    items: rows.slice(0, limit).map((row) => viewFinding(store, row)),
    nextCursor: last ? `${last.rank}:${last.age}:${last.id}` : null,
  }
}

/** A resolved finding can only be dismissed, which keeps it from coming back. Returns those that now have the status. */
export function markFindings(store: Store, ids: string[], status: FindingStatus): string[] {
  const chosen = 'id IN (SELECT value FROM json_each(?1))'
  const bound = [JSON.stringify(ids), status]
  store.run(
    `UPDATE findings SET status = ?2, news = iif(?2 = 'dismissed', NULL, news)
     WHERE ${chosen} AND status <> ?2 AND (status <> 'resolved' OR ?2 = 'dismissed')`,
    ...bound,
  )
  return store.all<FindingRow>(`SELECT id FROM findings WHERE ${chosen} AND status = ?2`, ...bound).map(({ id }) => id)
}
