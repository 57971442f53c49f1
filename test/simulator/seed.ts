import { importAll } from './simulator.ts'

/** One import of made-up records. Each file in `corpus/` exports one or more, and is found by itself. */
export interface Seed {
  kind: string
  source: string
  records: object[]
}

/** Calls one of the operator's routes and returns its `data`. */
export type Admin = (route: string, body?: object) => Promise<Record<string, unknown>>

/** Fills the corpus with the demo's made-up data. */
export async function seedCorpus(admin: Admin): Promise<void> {
  for (const seed of (await importAll('corpus')).flat() as Seed[]) {
    const { rejected } = await admin('corpus/import', seed)
    if (Array.isArray(rejected) && rejected.length > 0)
      throw new Error(`Bad ${seed.kind} seed: ${JSON.stringify(rejected)}`)
  }
}
