// Leak-site posts that name their victim without a domain, as most do.

import * as z from 'zod'
import type { Env } from '../../platform/env.ts'
import { fromCountedRows } from '../../platform/lists.ts'
import { toIso } from '../../platform/time.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { label, timeField } from '../record-fields.ts'
import { getDomainKeys, getTitleKeys } from './victim-names.ts'

const LONGEST_TITLE = 200
/** For one domain. */
const MOST_MATCHES = 20

const postSchema = z.object({
  title: z
    .string()
    .transform((title) => [...title.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim()].slice(0, LONGEST_TITLE).join('')),
  group: label(200),
  discovered: timeField,
})

const ADD = `INSERT INTO victim_posts (title, group_name, discovered, name_keys, source)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, ?2 FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET discovered = excluded.discovered WHERE excluded.discovered < discovered`

/** Stores the posts that have a name, a group and a date, and returns how many those are. */
export async function writeVictimPosts(env: Env<'CORPUS'>, posts: unknown[], source: string): Promise<number> {
  const rows = posts.flatMap((post) => {
    const { data } = postSchema.safeParse(post)
    const keys = data ? getTitleKeys(data.title) : []
    return data && keys.length > 0 ? [[data.title, data.group, data.discovered, keys]] : []
  })
  if (rows.length > 0) await env.CORPUS.batch(bindRows(env, ADD, rows, source))
  return rows.length
}

export const possibleMatchSchema = z.object({
  title: z.string().describe("The criminals' own words."),
  group: z.string(),
  discovered: z.string(),
})
export type PossibleMatch = z.infer<typeof possibleMatchSchema>

export const possibleMatchesSchema = z
  .array(possibleMatchSchema)
  .describe(`Leak-site posts that give no domain and whose title holds its name: the latest ${MOST_MATCHES}.`)

const FIND = `SELECT * FROM (
    SELECT asked.key AS asked, title, group_name, discovered, count(*) OVER (PARTITION BY asked.key) AS total,
      row_number() OVER (PARTITION BY asked.key ORDER BY discovered DESC) AS place
    FROM json_each(?1) asked CROSS JOIN victim_posts post
      ON post.id IN (SELECT post_id FROM victim_post_keys WHERE name_key IN (SELECT value FROM json_each(asked.value))))
  WHERE place <= ${MOST_MATCHES} ORDER BY discovered, title`

/** For each domain, in the order asked, the posts that may be about its owner, the earliest first. */
export async function findPossibleVictims(env: Env<'CORPUS'>, domains: string[]): Promise<Reading<PossibleMatch[][]>> {
  const query = env.CORPUS.prepare(FIND).bind(JSON.stringify(domains.map(getDomainKeys)))
  type Row = { asked: number; title: string; group_name: string; discovered: number; total: number }
  return mapReading(await readPart<Row>(env, 'victims', query), (rows) => {
    const byDomain = Map.groupBy(rows, (row) => row.asked)
    const describe = (row: Row) => ({ title: row.title, group: row.group_name, discovered: toIso(row.discovered) })
    return domains.map((_, index) => fromCountedRows(byDomain.get(index) ?? [], describe))
  })
}
