import * as z from 'zod'
import type { Env } from '../platform/env.ts'
import { getLoadedParts } from './corpus.ts'
import { feedStatusSchema, getFeedStatuses } from './feeds/status.ts'

/** The corpus's members of the operator's status. */
export const corpusStatusSchema = z.object({ loaded: z.array(z.string()), feeds: z.array(feedStatusSchema) })

export async function getCorpusStatus(env: Env): Promise<z.infer<typeof corpusStatusSchema>> {
  const [loaded, feeds] = await Promise.all([getLoadedParts(env), getFeedStatuses(env)])
  return { loaded: [...loaded], feeds }
}
