import * as z from 'zod'
import type { Env } from '../../../platform/env.ts'
import { SECOND, toIso } from '../../../platform/time.ts'
import { readLogs } from './log-state.ts'

export const logStatusSchema = z.object({
  url: z.string(),
  position: z.int().nullable().describe('The index of the next entry to read.'),
  size: z.int().nullable().describe('By the latest checkpoint that could be read.'),
  lag: z.int().nullable().describe('Entries between the two.'),
  lag_seconds: z
    .int()
    .nullable()
    .describe('While there is a lag or an error: since new entries were last read to the end.'),
  error: z.string().nullable(),
  retry_at: z.string().nullable().describe('The log has asked not to be called before this.'),
  skipped: z.int().describe('Entries that were passed over, so that their names may not have been matched.'),
  gaps: z
    .array(z.object({ start: z.int(), end: z.int(), reason: z.string(), at: z.string(), retrying: z.boolean() }))
    .describe('The latest runs of skipped entries. `end` is the first entry after one.'),
})
export type LogStatus = z.infer<typeof logStatusSchema>

export async function getLogStatuses(env: Env<'CORPUS'>): Promise<LogStatus[]> {
  return [...(await readLogs(env))].map(([url, { position, size, caughtUpAt, error, retryAt, skipped, gaps }]) => {
    const lag = position === null || size === null ? null : size - position
    return {
      url,
      position,
      size,
      lag,
      lag_seconds: caughtUpAt && (lag || error ? Math.round((Date.now() - caughtUpAt) / SECOND) : 0),
      error,
      retry_at: retryAt > Date.now() ? toIso(retryAt) : null,
      skipped,
      gaps: gaps.map(({ at, triesLeft, ...gap }) => ({ ...gap, at: toIso(at), retrying: triesLeft > 0 })),
    }
  })
}
