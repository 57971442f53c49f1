import type { SubjectKind } from '../../checks/finding.ts'
import { getSubjectHashes } from '../subject-index.ts'
import type { Subject } from '../watch.ts'
import type { SubjectCounts } from '../watchable.ts'
import type { Store } from './store.ts'

export interface SubjectRow {
  id: number
  watch: string
  hash: string
  kind: SubjectKind
  sealed: string
}

/** A subject as it was sent, with its keyed hash and the row that the watch already has for it. */
export interface Located {
  subject: Subject
  hash: string
  row: SubjectRow | undefined
}

export function countSubjects(store: Store, watchId: string): SubjectCounts {
  const query = 'SELECT kind, count(*) AS count FROM subjects WHERE watch = ? GROUP BY kind'
  const rows = store.all<{ kind: SubjectKind; count: number }>(query, watchId)
  return Object.fromEntries(rows.map(({ kind, count }) => [kind, count]))
}

export function countAllSubjects(store: Store): number {
  return store.all<{ count: number }>('SELECT count(*) AS count FROM subjects')[0]?.count ?? 0
}

/** In every watch. */
export function findByHashes(store: Store, hashes: string[]): SubjectRow[] {
  return store.all('SELECT * FROM subjects WHERE hash IN (SELECT value FROM json_each(?))', JSON.stringify(hashes))
}

export function locateSubjects(store: Store, watchId: string, subjects: Subject[]): Located[] {
  return subjects.map((subject) => {
    const hashes = getSubjectHashes(store.env, subject)
    return { subject, hash: hashes[0] ?? '', row: findByHashes(store, hashes).find(({ watch }) => watch === watchId) }
  })
}

/** A subject that the watch has already keeps its findings, and takes the new `ref` if one was sent. */
export function writeSubjects(store: Store, watchId: string, located: Located[]): void {
  for (const { subject, hash, row } of located) {
    if (!row) {
      const insert = 'INSERT INTO subjects (watch, hash, kind, sealed) VALUES (?, ?, ?, ?)'
      store.run(insert, watchId, hash, subject.kind, store.seal(subject))
    } else if (subject.ref !== null && subject.ref !== store.open<Subject>(row.sealed).ref) {
      store.run('UPDATE subjects SET sealed = ? WHERE id = ?', store.seal(subject), row.id)
    }
  }
}

/** Their pairs and findings go with them. */
export function deleteSubjects(store: Store, rows: SubjectRow[]): void {
  const ids = JSON.stringify(rows.map(({ id }) => id))
  store.run('DELETE FROM subjects WHERE id IN (SELECT value FROM json_each(?))', ids)
}

export function listHashes(store: Store, watchId: string): string[] {
  return store.all<{ hash: string }>('SELECT hash FROM subjects WHERE watch = ?', watchId).map(({ hash }) => hash)
}

export function listDomains(store: Store, watchId: string): [subjectId: number, domain: string][] {
  const rows = store.all<SubjectRow>(`SELECT * FROM subjects WHERE watch = ? AND kind = 'domain' ORDER BY id`, watchId)
  return rows.map(({ id, sealed }) => [id, store.open<Subject>(sealed).value])
}

export function setHash(store: Store, id: number, hash: string): void {
  store.run('UPDATE subjects SET hash = ? WHERE id = ?', hash, id)
}
