// How answers change findings. One that is seen again unchanged writes nothing.
import type { Finding } from '../../checks/finding.ts'
import { SEVERITIES } from '../../platform/severity.ts'
import { sha256Hex } from '../../platform/vault.ts'
import type { Answer } from '../answer.ts'
import { BRAND_CHECK } from '../brands.ts'
import type { FindingStatus } from '../schemas.ts'
import type { Pair } from './pairs.ts'
import type { Store } from './store.ts'
import type { Watch } from './watches.ts'

/** What is sealed of a finding. */
export type Story = Omit<Finding, 'key' | 'occurredAt'>

export interface FindingRow {
  id: string
  watch: string
  pair: number
  rank: number
  age: number
  status: FindingStatus
  sealed: string
  is_lasting: number
  first_seen: number
  last_seen: number | null
  news: 'added' | 'resolved' | null
}

interface Sighting {
  watch: Watch
  check: string
  pairId: number
  /** The findings of the first run are the baseline. */
  isNews: boolean
  /** Nothing failed that might have made it worse. */
  isWhole: boolean
}

const digest = ({ salt }: Watch, text: string, digits: number) => sha256Hex(`${salt}\n${text}`).slice(0, digits)

/** Ids begin alike where the same fact concerns several subjects of a watch, as a lookalike of two brands does. */
const getIdPrefix = (watch: Watch, check: string, key: string) => `fnd_${digest(watch, `${check}\n${key}`, 16)}`
const getId = ({ watch, check, pairId }: Sighting, key: string) =>
  getIdPrefix(watch, check, key) + digest(watch, `${pairId}`, 12)

/** Adds and updates what an answer holds, and resolves what it could have held and does not. */
export function applyAnswer(store: Store, watch: Watch, check: string, pair: Pair, answer: Answer): void {
  const isNews = watch.runs > 0 || !pair.in_run
  const sighting = { watch, check, pairId: pair.id, isNews, isWhole: answer.isWhole }
  const rows = store.all<FindingRow>('SELECT * FROM findings WHERE pair = ?', pair.id)
  const missing = new Map(rows.map((row) => [row.id, row]))

  for (const [id, finding] of new Map(answer.findings.map((one) => [getId(sighting, one.key), one]))) {
    const row = missing.get(id) ?? (check === BRAND_CHECK ? findLasting(store, watch, finding.key) : undefined)
    missing.delete(id)
    if (row) update(store, sighting, row, finding)
    else insert(store, sighting, finding)
  }
  for (const row of missing.values()) {
    if (row.is_lasting) continue
    const lastSeen = row.last_seen ?? pair.answered_at
    const isOpen = row.status === 'open' || row.status === 'acknowledged'
    if (isOpen && answer.canResolve(store.open<Story>(row.sealed).evidence)) {
      const resolve = `UPDATE findings SET status = 'resolved', last_seen = ?, news = ? WHERE id = ?`
      store.run(resolve, lastSeen, isNews && !row.news ? 'resolved' : null, row.id)
    } else if (row.last_seen === null) {
      store.run('UPDATE findings SET last_seen = ? WHERE id = ?', lastSeen, row.id)
    }
  }
}

/** For hosts that the stream of new names has matched. */
export function applyHits(store: Store, watch: Watch, pairId: number, findings: Finding[]): void {
  const sighting = { watch, check: BRAND_CHECK, pairId, isNews: true, isWhole: true }
  for (const finding of findings) {
    const [row] = findHost(store, watch, finding.key)
    if (!row) insert(store, sighting, finding)
    // What a sweep has found and still sees is the sweep's to describe.
    else if (row.is_lasting || row.status === 'resolved') update(store, sighting, row, finding)
  }
}

export function isReported(store: Store, watch: Watch, host: string): boolean {
  const [row] = findHost(store, watch, host)
  return row !== undefined && row.status !== 'resolved'
}

/** Under any of the watch's brands, the resolved ones last. */
function findHost(store: Store, watch: Watch, host: string): FindingRow[] {
  const query = `SELECT * FROM findings WHERE id > ?1 AND id < ?1 || 'g' ORDER BY status = 'resolved'`
  return store.all(query, getIdPrefix(watch, BRAND_CHECK, host))
}

function findLasting(store: Store, watch: Watch, host: string): FindingRow | undefined {
  return findHost(store, watch, host).find((row) => row.is_lasting)
}

/** A name that was seen in a log or a list has been there, whatever DNS says of it later. */
function isLasting({ evidence }: Story): boolean {
  return evidence.seen_in !== undefined && evidence.seen_in !== 'dns'
}

function insert(store: Store, sighting: Sighting, { key, occurredAt, ...story }: Finding): void {
  const now = Date.now()
  store.run(
    `INSERT INTO findings (id, watch, pair, rank, age, sealed, is_lasting, first_seen, last_seen, news)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    getId(sighting, key),
    sighting.watch.id,
    sighting.pairId,
    SEVERITIES.indexOf(story.severity),
    -Math.round(occurredAt ?? now),
    store.seal(story),
    Number(isLasting(story)),
    now,
    isLasting(story) ? now : null,
    sighting.isNews ? 'added' : null,
  )
}

function update(store: Store, { isNews, isWhole }: Sighting, row: FindingRow, finding: Finding): void {
  const { key: _, occurredAt, ...seen } = finding
  const stored = store.open<Story>(row.sealed)
  const isBack = row.status === 'resolved'
  const evidence = row.is_lasting
    ? { ...stored.evidence, ...seen.evidence, seen_in: stored.evidence.seen_in }
    : seen.evidence
  // An outage must not make a finding look milder.
  const story = isWhole || isBack || SEVERITIES.indexOf(seen.severity) < row.rank ? { ...seen, evidence } : stored
  const isSame = !isBack && JSON.stringify(story) === JSON.stringify(stored)
  if (isSame && (row.is_lasting || row.last_seen === null)) return
  store.run(
    'UPDATE findings SET rank = ?, age = ?, status = ?, sealed = ?, is_lasting = ?, last_seen = ?, news = ? WHERE id = ?',
    SEVERITIES.indexOf(story.severity),
    occurredAt === undefined ? row.age : -Math.round(occurredAt),
    isBack ? 'open' : row.status,
    store.seal(story),
    Number(isLasting(story)),
    isLasting(story) ? Date.now() : null,
    // If nobody has heard that it was resolved, its return is no news.
    isBack ? (isNews && !row.news ? 'added' : null) : row.news,
    row.id,
  )
}
