import * as z from 'zod'
import type { Env } from '../platform/env.ts'
import { getLoadedParts } from './corpus.ts'
import { feedStatusSchema, getFeedStatuses } from './feeds/status.ts'

const COUNTED = [
  'indicators',
  'sessions',
  'machine_credentials',
  'identity_links',
  'cards',
  'victims',
  'chatter',
  'kits',
] as const

/** The corpus's members of the operator's status. */
export const corpusStatusSchema = z.object({
  loaded: z.array(z.string()),
  feeds: z.array(feedStatusSchema),
  corpus: z.record(z.enum(COUNTED), z.int()).describe('Stored records, among them those that have lately expired.'),
})
type CorpusStatus = z.infer<typeof corpusStatusSchema>

export async function getCorpusStatus(env: Env<'CORPUS' | 'JOBS'>): Promise<CorpusStatus> {
  const [loaded, feeds, corpus] = await Promise.all([getLoadedParts(env), getFeedStatuses(env), countRecords(env)])
  return { loaded: [...loaded], feeds, corpus }
}

/** SQLite answers a bare `count(*)` from the pages of an index, without reading a row. */
async function countRecords(env: Env<'CORPUS'>): Promise<CorpusStatus['corpus']> {
  const counts = COUNTED.map((table) => `(SELECT count(*) FROM ${table}) AS ${table}`)
  return corpusStatusSchema.shape.corpus.parse(await env.CORPUS.prepare(`SELECT ${counts.join(', ')}`).first())
}
