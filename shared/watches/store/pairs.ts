// A pair is one subject and one check. This is the runner's queue, and each pair's latest result.
import { toIso } from '../../platform/time.ts'
import type { Outcome } from '../../verdicts/judge.ts'
import type { Progress, ResultView } from '../schemas.ts'
import type { Page, Subject } from '../watch.ts'
import type { WatchableCheck } from '../watchable.ts'
import type { Store } from './store.ts'

export interface Pair {
  id: number
  subject: number
  results: number
  in_run: number
  summons: number
  tries: number
  fresh_from: number
  answered_at: number | null
}

export interface Result {
  outcome: Outcome
  detail: string | null
  /** It was paid for. A check that cannot clear a subject gives `unknown` as a verdict. */
  isVerdict?: boolean
  /** When to try once more, outside the run. */
  retryAt: number | null
}

const PAIR_COLUMNS = 'pairs.id, subject, results, in_run, summons, tries, fresh_from, answered_at'

/** Gives each subject a pair for each check of its kind, and no others. New pairs are due at once. */
export function matchPairs(store: Store, watchId: string, checks: WatchableCheck[]): void {
  const kinds = JSON.stringify(Object.fromEntries(checks.map(({ name, watch }) => [name, watch.subject])))
  store.run('DELETE FROM pairs WHERE watch = ? AND check_name NOT IN (SELECT key FROM json_each(?))', watchId, kinds)
  store.run(
    `INSERT INTO pairs (watch, subject, check_name, due_at)
     SELECT watch, subjects.id, key, ?3 FROM subjects JOIN json_each(?2) ON value = kind
     WHERE watch = ?1 AND NOT EXISTS (SELECT 1 FROM pairs WHERE subject = subjects.id AND check_name = key)
     ORDER BY subjects.id`,
    watchId,
    kinds,
    Date.now(),
  )
}

/** Makes every pair due. None takes from the cache what it has seen before, and with `anew` none takes anything. */
export function summonAll(store: Store, watchId: string, { anew }: { anew: boolean }): void {
  store.run(
    `UPDATE pairs SET due_at = ?2, in_run = 1, tries = 0, summons = summons + 1,
       fresh_from = iif(?3, ?2, coalesce(checked_at + 1, 0)) WHERE watch = ?1`,
    watchId,
    Date.now(),
    Number(anew),
  )
}

/** Puts back into the latest run the pairs that it has left without a verdict. */
export function summonUnanswered(store: Store, watchId: string): void {
  store.run(
    `UPDATE pairs SET due_at = ?2, in_run = 1, tries = 0, fresh_from = ?2
     WHERE watch = ?1 AND NOT in_run AND answered_at IS NOT checked_at`,
    watchId,
    Date.now(),
  )
}

/** Puts some of a subject's pairs at the head of the queue. */
export function summonFirst(store: Store, subjectId: number, checks: string[]): void {
  store.run(
    `UPDATE pairs SET due_at = 0, tries = 0, summons = summons + 1
     WHERE subject = ? AND check_name IN (SELECT value FROM json_each(?))`,
    subjectId,
    JSON.stringify(checks),
  )
}

export function getFirstDueAt(store: Store, watchId: string, check: string): number | null {
  const query = 'SELECT min(due_at) AS at FROM pairs WHERE watch = ? AND check_name = ? AND due_at IS NOT NULL'
  return store.all<{ at: number | null }>(query, watchId, check)[0]?.at ?? null
}

export function listDue(store: Store, watchId: string, check: string, limit: number): Pair[] {
  const query = `SELECT ${PAIR_COLUMNS} FROM pairs WHERE watch = ? AND check_name = ? AND due_at <= ? ORDER BY due_at LIMIT ?`
  return store.all(query, watchId, check, Date.now(), limit)
}

export function hasRunLeft(store: Store, watchId: string): boolean {
  const query = 'SELECT 1 FROM pairs INDEXED BY pairs_due WHERE watch = ? AND due_at IS NOT NULL AND in_run LIMIT 1'
  return store.all(query, watchId).length > 0
}

/** The pair's subject, unless the pair is gone or has had its result since. */
export function readAsked(store: Store, { id, results }: Pair): Subject | undefined {
  const query = 'SELECT sealed FROM pairs JOIN subjects ON subjects.id = subject WHERE pairs.id = ? AND results = ?'
  const [row] = store.all<{ sealed: string }>(query, id, results)
  return row && store.open<Subject>(row.sealed)
}

export function findPairId(store: Store, subjectId: number, check: string): number | undefined {
  return store.all<Pair>('SELECT id FROM pairs WHERE subject = ? AND check_name = ?', subjectId, check)[0]?.id
}

/** The answer that failed may be in the cache, so the next try takes nothing from there. */
export function postpone(store: Store, { id, summons }: Pair, dueAt: number): void {
  const update = 'UPDATE pairs SET due_at = ?, tries = tries + 1, fresh_from = ? WHERE id = ? AND summons = ?'
  store.run(update, dueAt, Date.now(), id, summons)
}

/** A pair that was made due again meanwhile stays so. */
export function recordResult(
  store: Store,
  { id, summons }: Pair,
  { outcome, detail, isVerdict = false, retryAt }: Result,
): void {
  store.run(
    `UPDATE pairs SET outcome = ?3, detail_sealed = ?4, checked_at = ?5, results = results + 1,
       answered_at = iif(?7, ?5, answered_at),
       due_at = iif(summons = ?2, ?6, due_at), in_run = in_run AND summons <> ?2,
       tries = iif(summons = ?2, tries + 1, tries), fresh_from = iif(?6 IS NULL, fresh_from, ?5)
     WHERE id = ?1`,
    id,
    summons,
    outcome,
    detail && store.seal(detail),
    Date.now(),
    retryAt,
    Number(isVerdict),
  )
}

export function countProgress(store: Store, watchId: string): Progress {
  const count = (outcome: Outcome) => `count(*) FILTER (WHERE NOT in_run AND outcome = '${outcome}') AS ${outcome}`
  const query = `SELECT count(*) AS total, ${count('flagged')}, ${count('clean')}, ${count('unknown')},
    count(*) FILTER (WHERE in_run) AS pending FROM pairs WHERE watch = ?`
  return store.all<Progress>(query, watchId)[0] as Progress
}

interface ResultRow {
  id: number
  sealed: string
  check_name: string
  outcome: Outcome
  detail_sealed: string | null
  checked_at: number | null
}

/** In the order in which they were added. */
export function listResults(store: Store, watchId: string, limit: number, after: number): Page<ResultView> {
  const rows = store.all<ResultRow>(
    `SELECT pairs.*, sealed FROM pairs JOIN subjects ON subjects.id = subject
     WHERE pairs.watch = ? AND pairs.id > ? ORDER BY pairs.id LIMIT ?`,
    watchId,
    after,
    limit + 1,
  )
  const items = rows.slice(0, limit).map(({ sealed, check_name: check, outcome, detail_sealed, checked_at }) => {
    const { value: subject, ref } = store.open<Subject>(sealed)
    if (checked_at === null) return { subject, ref, check, outcome, checked_at, detail: 'It has not been checked yet.' }
    const detail = detail_sealed && store.open<string>(detail_sealed)
    return { subject, ref, check, outcome, checked_at: toIso(checked_at), detail }
  })
  return { items, nextCursor: rows.length > limit ? String(rows[limit - 1]?.id) : null }
}
