import type { Env } from '../../../shared/platform/env.ts'
import { getVault, randomHex, sha256Hex } from '../../../shared/platform/vault.ts'

export interface ReportLabel {
  /** Whoever knows it can read the report, so it is stored only hashed and sealed. */
  id: string
  type: string
  title: string | null
  createdAt: number
}

export interface Report extends ReportLabel {
  summary: Record<string, unknown>
}

export const MOST_REPORTS = 1000

/** Returns the report's id, or null where the account already holds `MOST_REPORTS`. */
export async function saveReport(
  env: Env<'ACCOUNTS'>,
  accountId: string,
  { summary, ...about }: Omit<Report, 'id' | 'createdAt'>,
): Promise<string | null> {
  const label: ReportLabel = { ...about, id: randomHex(16), createdAt: Date.now() }
  const seal = (value: object) => getVault(env).seal('report', JSON.stringify(value))
  const { meta } = await env.ACCOUNTS.prepare(
    `INSERT INTO reports (id_hash, account_id, label_sealed, summary_sealed)
     SELECT ?1, ?2, ?3, ?4 WHERE (SELECT count(*) FROM reports WHERE account_id = ?2) < ${MOST_REPORTS}`,
  )
    .bind(sha256Hex(label.id), accountId, seal(label), seal(summary))
    .run()
  return meta.changes > 0 ? label.id : null
}

/** Deactivating an account also takes down its pages. */
export async function findReport(env: Env<'ACCOUNTS'>, id: string): Promise<Report | null> {
  const row = await env.ACCOUNTS.prepare(
    `SELECT label_sealed AS label, summary_sealed AS summary
     FROM reports JOIN accounts ON accounts.id = account_id AND active WHERE id_hash = ?`,
  )
    .bind(sha256Hex(id))
    .first<{ label: string; summary: string }>()
  return row && { ...open<ReportLabel>(env, row.label), summary: open(env, row.summary) }
}

export async function listReports(env: Env<'ACCOUNTS'>, accountId: string): Promise<ReportLabel[]> {
  const rows = await env.ACCOUNTS.prepare('SELECT label_sealed FROM reports WHERE account_id = ? ORDER BY rowid DESC')
    .bind(accountId)
    .raw<[string]>()
  return rows.map(([label]) => open(env, label))
}

export async function deleteReport(env: Env<'ACCOUNTS'>, accountId: string, id: string): Promise<boolean> {
  const { meta } = await env.ACCOUNTS.prepare('DELETE FROM reports WHERE id_hash = ? AND account_id = ?')
    .bind(sha256Hex(id), accountId)
    .run()
  return meta.changes > 0
}

function open<T>(env: Env, sealed: string): T {
  return JSON.parse(getVault(env).open('report', sealed))
}
