import * as z from 'zod'
import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { replaceRows, runTogether } from './bulk.ts'
import { readPart } from './corpus.ts'
import { getNameWords, splitProduct, toNameKey, toWords } from './names.ts'

export const kevEntrySchema = z.object({
  cve_id: z.string(),
  vendor_project: z.string(),
  product: z.string(),
  vulnerability_name: z.string(),
  date_added: z.string(),
  short_description: z.string(),
  required_action: z.string(),
  due_date: z.string(),
  /** `Known` or `Unknown`, as CISA spells it. */
  known_ransomware_campaign_use: z.string(),
})
export type KevEntry = z.infer<typeof kevEntrySchema>

const NEWEST_FIRST = 'ORDER BY date_added DESC, kev.cve_id DESC'

export function isUsedByRansomware(entry: KevEntry): boolean {
  return entry.known_ransomware_campaign_use.toLowerCase() === 'known'
}

/** Swaps the whole catalogue in one transaction. */
export async function replaceKev(env: Env<'CORPUS'>, entries: KevEntry[]): Promise<void> {
  const rows = entries.map((entry) => [
    entry.cve_id,
    toNameKey(entry.vendor_project),
    entry.date_added,
    JSON.stringify(entry),
  ])
  const words = entries.map((entry) => [
    entry.cve_id,
    getNameWords(`${entry.vendor_project} ${entry.product}`).join(' '),
    toWords(`${entry.cve_id} ${entry.vulnerability_name} ${entry.short_description}`).join(' '),
  ])
  await runTogether(
    env,
    await replaceRows(env, 'kev', ['cve_id', 'vendor_key', 'date_added', 'entry'], rows),
    await replaceRows(env, 'kev_words', ['cve_id', 'names', 'prose'], words),
  )
}

export function findKevByCves(env: Env<'CORPUS'>, cveIds: string[]): Promise<Reading<KevEntry[]>> {
  const query = env.CORPUS.prepare('SELECT entry FROM kev WHERE cve_id IN (SELECT value FROM json_each(?))')
  return readEntries(env, query.bind(JSON.stringify(cveIds)))
}

export async function findKevByCve(env: Env<'CORPUS'>, cveId: string): Promise<Reading<KevEntry | null>> {
  return mapReading(await findKevByCves(env, [cveId]), ([entry]) => entry ?? null)
}

/** Entries in which every word of the keyword starts some word, newest first. */
export function findKevByKeyword(env: Env<'CORPUS'>, keyword: string, limit: number): Promise<Reading<KevEntry[]>> {
  const match = toWords(keyword).map((word) => `"${word}"*`)
  const query = env.CORPUS.prepare(
    `SELECT entry FROM kev_words JOIN kev USING (cve_id) WHERE kev_words MATCH ? ${NEWEST_FIRST} LIMIT ?`,
  )
  return readEntries(env, query.bind(match.join(' ') || '""', limit))
}

/** Entries of the vendor with exactly this name, whatever its case, spaces and punctuation; newest first. */
export function findKevByVendor(env: Env<'CORPUS'>, vendor: string): Promise<Reading<KevEntry[]>> {
  const query = env.CORPUS.prepare(`SELECT entry FROM kev WHERE vendor_key = ? AND vendor_key != '' ${NEWEST_FIRST}`)
  return readEntries(env, query.bind(toNameKey(vendor)))
}

/** For each product, the entries whose vendor and product hold all of its words, whole. Versions are left out. */
export async function findKevByProducts(env: Env<'CORPUS'>, products: string[]): Promise<Reading<KevEntry[][]>> {
  const names = products.map(splitProduct)
  const matches = names.map(({ words }) => `names: (${words.map((word) => `"${word}"`).join(' ') || '""'})`)
  const query = env.CORPUS.prepare(
    `SELECT asked.key AS position, entry FROM json_each(?) AS asked
     CROSS JOIN kev_words CROSS JOIN kev USING (cve_id) WHERE kev_words MATCH asked.value ${NEWEST_FIRST}`,
  )
  const reading = await readPart<{ position: number; entry: string }>(env, 'kev', query.bind(JSON.stringify(matches)))
  return mapReading(reading, (rows) =>
    names.map(({ words, hadNumber }, position) => {
      const entries = rows.filter((row) => row.position === position).map((row): KevEntry => JSON.parse(row.entry))
      // "Windows 11" is Windows, but "Microsoft 365" is not everything by Microsoft.
      const namesProduct = (entry: KevEntry) => getNameWords(entry.product).some((word) => words.includes(word))
      return hadNumber ? entries.filter(namesProduct) : entries
    }),
  )
}

async function readEntries(env: Env<'CORPUS'>, query: D1PreparedStatement): Promise<Reading<KevEntry[]>> {
  const reading = await readPart<{ entry: string }>(env, 'kev', query)
  return mapReading(reading, (rows) => rows.map((row) => JSON.parse(row.entry)))
}
