import { isDeepStrictEqual } from 'node:util'
import type * as z from 'zod'
import { validate } from '../identifiers/validate.ts'
import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { selectWalkEnds } from './arrivals.ts'
import { stores } from './kinds/index.ts'
import type { Store, WriteOptions } from './kinds/kind.ts'
import { type RecordKind, recordSchemas } from './records.ts'

declare module '../platform/env.ts' {
  interface JobTypes {
    /** Something may have joined one of the walks in `arrivals.ts`. */
    'corpus.changed': Record<never, never>
  }
}

export interface ImportResult {
  /** Records that were accepted, whether or not the corpus already held them. */
  imported: number
  rejected: { index: number; reason: string }[]
}

/** An operator's import. It marks its part as loaded in the same transaction. */
export function importRecords(
  env: Env<'CORPUS' | 'JOBS'>,
  kind: RecordKind,
  records: unknown[],
  options: WriteOptions,
): Promise<ImportResult> {
  const markLoaded = env.CORPUS.prepare(
    'INSERT INTO loads (part, source, loaded_at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET loaded_at = excluded.loaded_at',
  ).bind(stores[kind].part, options.source, Date.now())
  return writeRecords(env, kind, records, options, [markLoaded])
}

/**
 * Validates and writes up to some 5,000 records in one transaction, which ends with `alongside`. A bad record stops
 * nothing. When none is good, nothing runs.
 */
export async function writeRecords(
  env: Env<'CORPUS' | 'JOBS'>,
  kind: RecordKind,
  records: unknown[],
  options: WriteOptions,
  alongside: D1PreparedStatement[] = [],
): Promise<ImportResult> {
  const schema: z.ZodType = recordSchemas[kind]
  const store: Store<unknown> = stores[kind]
  const accepted: unknown[] = []
  const rejected: ImportResult['rejected'] = []
  for (const [index, record] of records.entries()) {
    const result = validate(schema, record, 'The record')
    const reason = result.ok ? store.vet && (await store.vet(result.value)) : result.reason
    if (reason) rejected.push({ index, reason })
    else if (result.ok) accepted.push(result.value)
  }
  if (accepted.length === 0) return { imported: 0, rejected }

  const statements = [...(await store.write(env, accepted, options)), ...alongside]
  const watch = selectWalkEnds(env)
  const results = await env.CORPUS.batch([watch, ...statements, watch])
  if (!isDeepStrictEqual(results[0]?.results, results.at(-1)?.results)) await announceChange(env)
  return { imported: accepted.length, rejected }
}

/** The records are committed, and the minute cron makes up for a lost message, so a failure here fails nothing. */
async function announceChange(env: Env<'JOBS'>): Promise<void> {
  await env.JOBS.send({ type: 'corpus.changed' }).catch((error) => logError('corpus.announce_failed', error))
}
