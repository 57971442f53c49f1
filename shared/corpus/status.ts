import * as z from 'zod'
import type { Env } from '../platform/env.ts'
import { getLoadedParts } from './corpus.ts'

/** The corpus's members of the operator's status. */
export const corpusStatusSchema = z.object({ loaded: z.array(z.string()) })

export async function getCorpusStatus(env: Env): Promise<z.infer<typeof corpusStatusSchema>> {
  return { loaded: [...(await getLoadedParts(env))] }
}
