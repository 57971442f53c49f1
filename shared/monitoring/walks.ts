import { type ExposurePart, selectWalkEnds } from '../corpus/arrivals.ts'
import type { Env } from '../platform/env.ts'

export type Part = 'indicators' | ExposurePart
export type Positions = Record<Part, number>

/** Where each walk over the corpus ends at present. */
export async function readHeads(env: Env<'CORPUS'>): Promise<Positions> {
  return (await selectWalkEnds(env).first()) as Positions
}
