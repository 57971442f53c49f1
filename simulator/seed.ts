import { sleep } from '../shared/platform/time.ts'
import { importAll } from './simulator.ts'

/** One import of made-up records. Each file in `corpus/` exports one or more, and is found by itself. */
export interface Seed {
  kind: string
  source: string
  records: object[]
}

/** Calls one of the operator's routes and returns its `data`. */
export type Admin = (route: string, body?: object) => Promise<Record<string, unknown>>

interface FeedStatus {
  name: string
  state: string
  reason: string | null
}

/** Syncs one feed or all, and returns the status of those that it started once none of them is running. */
export async function syncFeeds(admin: Admin, request: { feed?: string; force?: boolean } = {}): Promise<FeedStatus[]> {
  const started = (await admin('feeds/sync', request)).started as string[]
  for (let pause = 50; ; pause = Math.min(pause + 25, 500)) {
    await sleep(pause)
    const feeds = ((await admin('status')).feeds as FeedStatus[]).filter(({ name }) => started.includes(name))
    if (feeds.every(({ state }) => state !== 'running')) return feeds
  }
}

/** Fills the corpus with the demo's made-up data: the simulated feeds, then the imports. */
export async function seedCorpus(admin: Admin): Promise<void> {
  const failed = (await syncFeeds(admin)).find(({ state }) => state !== 'ok')
  if (failed) throw new Error(`The simulated ${failed.name} feed failed: ${failed.reason}`)
  for (const seed of (await importAll('corpus')).flat() as Seed[]) {
    const { rejected } = await admin('corpus/import', seed)
    if (Array.isArray(rejected) && rejected.length > 0)
      throw new Error(`Bad ${seed.kind} seed: ${JSON.stringify(rejected)}`)
  }
}
